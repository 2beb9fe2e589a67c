"""common: The reward is weighted by the chance of going on, so it is lost when the episode ends."""
import numpy as np

def action_values(P, R, V, gamma):
    Q = np.zeros(R.shape)
    for s, a in np.ndindex(*R.shape):
        future = sum(p * V[s2] for s2, p in enumerate(P[s, a]))
        Q[s, a] = P[s, a].sum() * R[s, a] + gamma * future
    return Q
