"""subtle: At most 20 rounds of improvement are made."""

import numpy as np


def policy_iteration(P, R, gamma, tol):
    nS = len(R)
    idx = np.arange(nS)
    actions = np.zeros(nS, dtype=int)
    for _ in range(20):
        V = np.linalg.solve(np.eye(nS) - gamma * P[idx, actions], R[idx, actions])
        Q = R + gamma * P @ V
        better = Q.max(axis=1) > Q[idx, actions] + 1e-11
        actions = np.where(better, Q.argmax(axis=1), actions)
        if not better.any():
            break
    return actions, V
