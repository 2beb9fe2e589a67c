"""common: Explores with chance 1 - epsilon."""

import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    u = rng.random()
    if u > epsilon:
        return int(rng.integers(0, len(q_values)))
    return int(np.argmax(q_values))
