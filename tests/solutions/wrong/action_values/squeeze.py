"""subtle: The result is squeezed, which loses an axis with one state or one action."""
import numpy as np

def action_values(P, R, V, gamma):
    Q = np.zeros(R.shape)
    for s, a in np.ndindex(*R.shape):
        future = sum(p * V[s2] for s2, p in enumerate(P[s, a]))
        Q[s, a] = R[s, a] + gamma * future
    return Q.squeeze()
