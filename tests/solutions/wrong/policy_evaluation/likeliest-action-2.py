"""common: Only the likeliest action of the policy is evaluated."""
import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        delta = 0.0
        for s in range(len(R)):
            new = (R[s] + gamma * P[s] @ V)[np.argmax(policy[s])]
            delta = max(delta, abs(new - V[s]))
            V[s] = new
        if delta <= tol:
            break
    return V
