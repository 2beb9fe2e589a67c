"""common: The tail is discounted only once."""

import numpy as np


def n_step_return(rewards, tail_value, gamma):
    total = 0.0
    for i, r in enumerate(rewards):
        total += gamma ** i * r
    return total + gamma * tail_value
