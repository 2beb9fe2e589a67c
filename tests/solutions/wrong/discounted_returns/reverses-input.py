"""subtle: The rewards list of the caller is reversed in place and left so."""

import numpy as np


def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards))
    g = 0.0
    rewards.reverse()
    for t in range(len(rewards)):
        g = rewards[t] + gamma * g
        G[-1 - t] = g
    return G
