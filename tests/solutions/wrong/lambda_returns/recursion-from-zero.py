"""common: The recursion starts at 0 rather than the last value."""
import numpy as np


def lambda_returns(rewards, next_values, gamma, lam):
    G = np.zeros(len(rewards))
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = rewards[t] + gamma * ((1 - lam) * next_values[t] + lam * g)
        G[t] = g
    return G
