"""common: Rewards are discounted from the start of the episode, not from t."""
import numpy as np

def discounted_returns(rewards, gamma):
    n = len(rewards)
    return np.array([sum(gamma ** k * rewards[k] for k in range(t, n)) for t in range(n)])
