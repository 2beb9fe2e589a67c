"""common: The exclusive upper bound is n - 1, so the last action is never explored."""

import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    if np.random.rand() < epsilon:
        return np.random.randint(0, max(1, len(q_values) - 1))
    return int(np.random.choice(np.flatnonzero(q_values == np.max(q_values))))
