"""subtle: Stops by np.allclose, whose default relative tolerance ends early for large values."""
import numpy as np

def policy_evaluation(P, R, policy, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (policy * (R + gamma * P @ V)).sum(axis=1)
        close = np.allclose(new, V, atol=tol)
        V = new
        if close:
            break
    return V
