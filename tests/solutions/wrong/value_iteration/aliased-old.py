"""common: The old values are an alias of V, so it stops after one sweep."""

import numpy as np


def value_iteration(P, R, gamma, tol):
    nS, nA = R.shape
    V = np.zeros(nS)
    actions = [0] * nS
    while True:
        old = V
        for s in range(nS):
            best = -np.inf
            for a in range(nA):
                q = R[s, a] + gamma * P[s, a] @ V
                if q > best:
                    best, actions[s] = q, a
            V[s] = best
        if np.max(np.abs(V - old)) <= tol:
            return actions, V
