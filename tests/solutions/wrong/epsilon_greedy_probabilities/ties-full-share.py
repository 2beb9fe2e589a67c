"""common: Every tied best action gets the whole greedy share."""
import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    probs = np.ones(n) * epsilon / n
    probs[np.asarray(q_values) == np.max(q_values)] += 1 - epsilon
    return probs
