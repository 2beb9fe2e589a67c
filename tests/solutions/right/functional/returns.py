from functools import reduce
from itertools import accumulate

import numpy as np


def discounted_returns(rewards, gamma, dtype=float):
    return np.fromiter(accumulate(map(float, reversed(rewards)), lambda g, r: r + gamma * g), dtype)[::-1]


def incremental_mean(mean, value, count):
    return reduce(lambda total, pair: total + pair[0] * pair[1], [(count - 1, mean), (1, value)], 0.0) / count


def n_step_return(rewards, tail_value, gamma):
    """Recurse by halves, so that a long list cannot exhaust the stack."""
    if len(rewards) == 1:
        return rewards[0] + gamma * tail_value
    half = len(rewards) // 2
    return n_step_return(rewards[:half], n_step_return(rewards[half:], tail_value, gamma), gamma)
