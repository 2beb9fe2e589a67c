"""subtle: np.allclose adds its default relative tolerance, so large values stop short of tol."""

import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (policy * (R + gamma * P @ V)).sum(axis=1)
        converged = np.allclose(new, V, atol=tol)
        V = new
        if converged:
            break
    return V
