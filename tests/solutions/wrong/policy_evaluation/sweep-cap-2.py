"""subtle: Stops after 10000 sweeps whether converged or not."""
import numpy as np

def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    for _ in range(10000):
        new = (policy * (R + gamma * P @ V)).sum(axis=1)
        change = np.abs(new - V).max()
        V = new
        if change <= tol:
            break
    return V
