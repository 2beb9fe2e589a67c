"""subtle: Values that are merely close to the best share the greedy chance."""
import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    probs = np.full(n, epsilon / n)
    best = np.isclose(q_values, np.max(q_values), atol=1e-3)
    probs[best] += (1 - epsilon) / best.sum()
    return probs
