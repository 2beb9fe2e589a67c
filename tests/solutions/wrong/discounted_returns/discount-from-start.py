"""common: Rewards are discounted from the start of the episode rather than from step t."""
import numpy as np


def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards))
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = gamma**t * rewards[t] + g
        G[t] = g
    return G
