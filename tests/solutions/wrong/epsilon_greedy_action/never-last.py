"""common: Exploring never picks the last action."""

import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    u = rng.random()
    if u < epsilon:
        return int(rng.integers(0, max(1, len(q_values) - 1)))
    return int(np.argmax(q_values))
