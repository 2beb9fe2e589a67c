"""common: The step's own reward is discounted too."""

import numpy as np


def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards))
    running = 0.0
    for t in range(len(rewards) - 1, -1, -1):
        running = gamma * (rewards[t] + running)
        G[t] = running
    return G
