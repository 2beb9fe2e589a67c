"""common: The reward is weighted by P, so it is lost when the episode ends."""
import numpy as np


def action_values(P, R, V, gamma):
    Q = np.zeros(R.shape)
    for s in range(R.shape[0]):
        for a in range(R.shape[1]):
            Q[s, a] = np.sum(P[s, a] * (R[s, a] + gamma * V))
    return Q
