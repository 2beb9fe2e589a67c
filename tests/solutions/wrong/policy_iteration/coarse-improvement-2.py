"""subtle: Improvements below 0.001 are ignored whatever tol is."""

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
        stable = True
        for s in range(S):
            q = R[s] + gamma * P[s] @ V
            if q.max() > q[pi[s]] + 1e-3:
                pi[s] = q.argmax()
                stable = False
        if stable:
            return pi, V
