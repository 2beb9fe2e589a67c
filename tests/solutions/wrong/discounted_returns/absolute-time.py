"""common: Discounts from the start of the episode instead of from t."""

import numpy as np


def discounted_returns(rewards, gamma):
    T = len(rewards)
    return [sum(gamma ** k * rewards[k] for k in range(t, T)) for t in range(T)]
