"""subtle: A zero reward skips the discounting of the tail."""
import numpy as np

def discounted_returns(rewards, gamma):
    G = np.zeros(len(rewards))
    running = 0.0
    for t in reversed(range(len(rewards))):
        if rewards[t] != 0:
            running = rewards[t] + gamma * running
        G[t] = running
    return G
