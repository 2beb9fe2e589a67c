"""common: The stopping test has no absolute value."""
import numpy as np

def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (policy * (R + gamma * P @ V)).sum(axis=1)
        change = (new - V).max()
        V = new
        if change <= tol:
            break
    return V
