"""subtle: Whole-number rewards give an integer result array."""
import numpy as np


def lambda_returns(rewards, next_values, gamma, lam):
    G = np.zeros_like(rewards)
    g = next_values[-1]
    for t in reversed(range(len(rewards))):
        g = rewards[t] + gamma * ((1 - lam) * next_values[t] + lam * g)
        G[t] = g
    return G
