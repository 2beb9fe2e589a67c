"""subtle: The result takes the type of the rewards, so whole rewards give cut-off returns."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


def lambda_returns(rewards, next_values, gamma, lam):
    G = {len(rewards): next_values[-1]}
    for t in reversed(range(len(rewards))):
        G[t] = rewards[t] + gamma * ((1 - lam) * next_values[t] + lam * G[t + 1])
    result = np.zeros_like(rewards)
    for t in range(len(rewards)):
        result[t] = G[t]
    return result
