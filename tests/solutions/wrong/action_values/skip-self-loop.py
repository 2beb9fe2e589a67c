"""subtle: Transitions back to the same state are left out."""
import numpy as np

def action_values(P, R, V, gamma):
    Q = np.zeros(R.shape)
    for s, a in np.ndindex(*R.shape):
        future = sum(p * V[s2] for s2, p in enumerate(P[s, a]) if s2 != s)
        Q[s, a] = R[s, a] + gamma * future
    return Q
