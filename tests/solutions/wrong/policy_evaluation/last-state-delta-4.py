"""common: Only the change of the last state decides when to stop."""

import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    nS, nA = R.shape
    V = [0.0] * nS
    while True:
        delta = 0.0
        for s in range(nS):
            old = V[s]
            V[s] = sum(policy[s, a] * (R[s, a] + gamma * np.dot(P[s, a], V)) for a in range(nA))
            delta = abs(V[s] - old)
        if delta <= tol:
            return V
