"""common: The transition matrix is transposed."""
import numpy as np

def policy_evaluation(P, R, policy, gamma, tol):
    r = np.einsum("sa,sa->s", policy, R)
    M = np.einsum("sa,sat->ts", policy, P)
    return np.linalg.solve(np.eye(len(r)) - gamma * M, r)
