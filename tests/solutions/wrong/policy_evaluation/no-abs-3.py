"""common: The stopping test ignores values that fall."""
import numpy as np


def policy_evaluation(P, R, policy, gamma, tol):
    V = [0.0] * len(P)
    while True:
        delta = 0.0
        for s in range(len(P)):
            v = float(policy[s] @ (R[s] + gamma * P[s] @ V))
            delta = max(delta, v - V[s])
            V[s] = v
        if delta <= tol:
            break
    return V
