"""subtle: Each tied action gets the whole greedy share and the result is normalised."""

import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    p = np.full(n, epsilon / n)
    p[np.asarray(q_values) == np.max(q_values)] += 1 - epsilon
    return p / p.sum()
