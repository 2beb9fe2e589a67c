"""common: The recursion starts from 0 instead of the last next value."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


def lambda_returns(rewards, next_values, gamma, lam):
    G = {len(rewards): 0.0}
    for t in reversed(range(len(rewards))):
        G[t] = rewards[t] + gamma * ((1 - lam) * next_values[t] + lam * G[t + 1])
    return [G[t] for t in range(len(rewards))]
