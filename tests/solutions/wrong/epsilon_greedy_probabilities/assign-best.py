"""common: The best action is set to 1 - epsilon instead of getting that much more."""
import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    probs = np.ones(n) * epsilon / n
    probs[np.argmax(q_values)] = 1 - epsilon
    return probs
