"""subtle: Every tied best action gets the full 1 - epsilon and the whole is renormalised, shrinking the exploring share."""

import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    p = np.full(n, epsilon / n)
    p[np.asarray(q_values) == np.max(q_values)] += 1 - epsilon
    return p / p.sum()
