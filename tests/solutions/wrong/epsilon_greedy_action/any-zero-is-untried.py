"""subtle: Acts at random whenever any value is zero, instead of when all are."""

import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    u = rng.random()
    if u < epsilon or not np.all(q_values):
        return int(rng.integers(0, len(q_values)))
    return int(np.argmax(q_values))
