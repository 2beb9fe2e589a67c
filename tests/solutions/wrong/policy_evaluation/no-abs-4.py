"""common: The change is measured without abs, so falling values stop the sweeps."""

import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        delta = 0.0
        for s in range(len(R)):
            v = policy[s] @ (R[s] + gamma * P[s] @ V)
            delta = max(delta, v - V[s])
            V[s] = v
        if delta <= tol:
            break
    return V
