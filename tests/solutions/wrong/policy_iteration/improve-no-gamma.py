"""common: The improvement step leaves out gamma."""
import numpy as np


def policy_iteration(P, R, gamma, tol):
    rows = np.arange(len(R))
    actions = np.zeros(len(R), dtype=int)
    V = np.zeros(len(R))
    seen = set()
    while True:
        seen.add(tuple(actions))
        while True:
            new = R[rows, actions] + gamma * P[rows, actions] @ V
            delta = np.abs(new - V).max()
            V = new
            if delta <= tol:
                break
        Q = R + P @ V
        stable = True
        for s in rows:
            old = actions[s]
            if Q[s].max() > Q[s, old] + 1e-12:
                actions[s] = Q[s].argmax()
            if actions[s] != old:
                stable = False
        if stable or tuple(actions) in seen:
            return actions, V
