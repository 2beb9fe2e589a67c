"""common: Actions are averaged uniformly instead of by the policy."""

import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (R + gamma * P @ V).mean(axis=1)
        delta = np.max(np.abs(new - V))
        V = new
        if delta <= tol:
            break
    return V
