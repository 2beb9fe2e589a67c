"""subtle: Only the change in the last state decides when to stop."""
import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        delta = 0.0
        for s in range(len(R)):
            new = policy[s] @ (R[s] + gamma * P[s] @ V)
            delta = abs(new - V[s])
            V[s] = new
        if delta <= tol:
            break
    return V
