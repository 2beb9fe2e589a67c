"""common: The result takes the dtype of the rewards, so whole rewards give truncated returns."""

import numpy as np


def discounted_returns(rewards, gamma):
    G = np.zeros_like(rewards)
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = rewards[t] + gamma * g
        G[t] = g
    return G
