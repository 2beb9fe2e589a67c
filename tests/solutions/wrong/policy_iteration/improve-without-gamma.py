"""common: The improvement step leaves out gamma."""
import numpy as np


def policy_iteration(P, R, gamma, tol):
    n = len(P)
    actions = np.zeros(n, dtype=int)
    for _ in range(5000):
        idx = np.arange(n)
        V = np.linalg.solve(np.eye(n) - gamma * P[idx, actions], R[idx, actions])
        stable = True
        for s in range(n):
            q = R[s] + P[s] @ V
            changed = q.max() > q[actions[s]] + 1e-10
            if changed:
                actions[s] = q.argmax()
                stable = False
        if stable:
            break
    return actions, V
