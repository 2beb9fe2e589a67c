"""common: Gamma multiplies the new reward instead of the tail."""
import numpy as np

def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards))
    running = 0.0
    for t in reversed(range(len(rewards))):
        running = gamma * rewards[t] + running
        G[t] = running
    return G
