"""common: The best action's chance is set to 1 - epsilon instead of raised by it."""

import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    p = np.full(n, epsilon / n)
    p[np.argmax(q_values)] = 1 - epsilon
    return p
