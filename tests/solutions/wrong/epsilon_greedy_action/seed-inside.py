"""common: A generator with a fixed seed is made on every call."""

import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    rng = np.random.default_rng(42)
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(np.argmax(q_values))
