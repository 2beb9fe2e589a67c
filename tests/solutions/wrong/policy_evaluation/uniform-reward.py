"""common: Rewards are averaged over the actions without the policy."""

import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    r = R.mean(axis=1)
    T = np.einsum("sa,saj->sj", policy, P)
    return np.linalg.solve(np.eye(len(r)) - gamma * T, r)
