"""common: Only the likeliest action of the policy is evaluated."""
import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = [0.0] * len(P)
    while True:
        delta = 0.0
        for s in range(len(P)):
            v = float((R[s] + gamma * P[s] @ V)[policy[s].argmax()])
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta <= tol:
            break
    return V
