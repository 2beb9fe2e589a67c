"""common: Epsilon is shared among the other actions only."""

import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    p = np.full(n, epsilon / max(n - 1, 1))
    p[np.argmax(q_values)] = 1 - epsilon
    return p
