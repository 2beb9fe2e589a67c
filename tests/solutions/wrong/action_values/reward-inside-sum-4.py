"""common: The reward is weighted by the chance of going on, so final rewards are lost."""
import numpy as np


def action_values(P, R, V, gamma):
    Q = np.zeros(R.shape)
    for s in range(len(V)):
        for a in range(R.shape[1]):
            Q[s, a] = sum(p * (R[s, a] + gamma * v) for p, v in zip(P[s, a], V))
    return Q
