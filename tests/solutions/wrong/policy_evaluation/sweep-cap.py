"""subtle: It gives up after 1000 sweeps."""

import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    for _ in range(1000):
        new = (policy * (R + gamma * P @ V)).sum(axis=1)
        delta = np.max(np.abs(new - V))
        V = new
        if delta <= tol:
            break
    return V
