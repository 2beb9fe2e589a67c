"""common: The stable flag is overwritten per state, so only the last state counts."""
import numpy as np


def policy_iteration(P, R, gamma, tol):
    n = len(P)
    actions = np.zeros(n, dtype=int)
    while True:
        idx = np.arange(n)
        V = np.linalg.solve(np.eye(n) - gamma * P[idx, actions], R[idx, actions])
        stable = True
        for s in range(n):
            q = R[s] + gamma * P[s] @ V
            changed = q.max() > q[actions[s]] + 1e-10
            if changed:
                actions[s] = q.argmax()
            stable = not changed
        if stable:
            break
    return actions, V
