"""common: The look-ahead uses the value of the current state rather than the next."""
import numpy as np


def action_values(P, R, V, gamma):
    Q = np.zeros(R.shape)
    for s in range(len(V)):
        for a in range(R.shape[1]):
            Q[s, a] = R[s, a] + gamma * sum(p * V[s] for p in P[s, a])
    return Q
