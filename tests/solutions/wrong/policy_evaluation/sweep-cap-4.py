"""subtle: It gives up after 1000 sweeps."""
import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    for sweep in range(1000):
        delta = 0.0
        for s in range(len(R)):
            new = policy[s] @ (R[s] + gamma * P[s] @ V)
            delta = max(delta, abs(new - V[s]))
            V[s] = new
        if delta <= tol:
            break
    return V
