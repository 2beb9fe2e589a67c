"""subtle: Transition rows are normalised, losing a partial chance of ending."""
import numpy as np


def action_values(P, R, V, gamma):
    Q = np.zeros(R.shape)
    for s in range(len(V)):
        for a in range(R.shape[1]):
            Q[s, a] = R[s, a] + gamma * np.dot(P[s, a], V) / (P[s, a].sum() or 1.0)
    return Q
