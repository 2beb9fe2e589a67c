from fractions import Fraction

import numpy as np


def check_unit(**values):
    for name, x in values.items():
        if not 0 <= x <= 1:
            raise ValueError(f"{name} must lie in [0, 1], got {x}")


def tails(rewards, gamma):
    """A parallel scan: each pass doubles the horizon."""
    check_unit(gamma=gamma)
    if len(rewards) == 0:
        raise ValueError("no rewards")
    G, span = np.array(rewards, float), 1
    while span < len(G):
        G[:-span] += float(gamma) ** span * G[span:]
        span *= 2
    return G


def discounted_returns(rewards, gamma):
    return tails(rewards, gamma).astype(np.float32)


def incremental_mean(mean, value, count):
    if count < 1:
        raise ValueError("count must be at least 1")
    return float((Fraction(float(mean)) * (int(count) - 1) + Fraction(float(value))) / int(count))


def n_step_return(rewards, tail_value, gamma):
    check_unit(gamma=gamma)
    return np.polyval([float(tail_value), *rewards[::-1]], gamma)
