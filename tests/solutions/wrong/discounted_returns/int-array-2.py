"""subtle: The result takes the dtype of the rewards, so whole rewards cut off fractions."""
import numpy as np

def discounted_returns(rewards, gamma):
    G = np.zeros_like(rewards)
    running = 0.0
    for t in reversed(range(len(rewards))):
        running = rewards[t] + gamma * running
        G[t] = running
    return G
