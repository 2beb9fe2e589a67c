"""common: Rewards are discounted from the start of the episode instead of from step t."""
import numpy as np


def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards))
    running = 0.0
    for t in reversed(range(len(rewards))):
        running = gamma**t * rewards[t] + running
        G[t] = running
    return G
