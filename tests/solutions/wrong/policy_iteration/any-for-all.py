"""common: It stops as soon as any state keeps its action."""

import numpy as np


def policy_iteration(P, R, gamma, tol):
    nS = len(R)
    idx = np.arange(nS)
    actions = np.zeros(nS, dtype=int)
    while True:
        V = np.linalg.solve(np.eye(nS) - gamma * P[idx, actions], R[idx, actions])
        Q = R + gamma * P @ V
        better = Q.max(axis=1) > Q[idx, actions] + 1e-11
        actions = np.where(better, Q.argmax(axis=1), actions)
        if not better.all():
            return actions, V
