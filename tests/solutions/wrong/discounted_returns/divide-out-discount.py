"""subtle: The discount is divided back out with a guard in the denominator, which fails when gamma**t is tiny or zero."""
import numpy as np


def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards))
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = gamma**t * rewards[t] + g
        G[t] = g / max(gamma**t, 1e-12)
    return G
