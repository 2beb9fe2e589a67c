"""common: The change has no absolute value, so falling values stop the sweeps early."""

import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (policy * (R + gamma * P @ V)).sum(axis=1)
        delta = np.max(new - V)
        V = new
        if delta <= tol:
            break
    return V
