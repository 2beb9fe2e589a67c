"""common: The stable flag is reset for every state, so only the last counts."""

import numpy as np


def policy_iteration(P, R, gamma, tol):
    S = len(R)
    pi = np.zeros(S, dtype=int)
    V = np.zeros(S)
    while True:
        while True:
            new = np.array([R[s, pi[s]] + gamma * P[s, pi[s]] @ V for s in range(S)])
            delta = np.abs(new - V).max()
            V = new
            if delta <= tol:
                break
        for s in range(S):
            stable = True
            q = R[s] + gamma * P[s] @ V
            if q.max() > q[pi[s]] + 1e-12:
                pi[s] = q.argmax()
                stable = False
        if stable:
            return pi, V
