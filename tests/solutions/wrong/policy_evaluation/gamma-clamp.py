"""subtle: Gamma is capped at 0.9999 to avoid a singular matrix."""
import numpy as np

def policy_evaluation(P, R, policy, gamma, tol):
    gamma = min(gamma, 0.9999)
    r = np.einsum("sa,sa->s", policy, R)
    M = np.einsum("sa,sat->st", policy, P)
    return np.linalg.solve(np.eye(len(r)) - gamma * M, r)
