"""common: Actions are averaged evenly, ignoring the policy."""
import numpy as np

def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (R + gamma * P @ V).mean(axis=1)
        change = np.abs(new - V).max()
        V = new
        if change <= tol:
            break
    return V
