"""subtle: The search for the best starts from 0, so action 0 wins when all values are negative."""
import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    probs = np.ones(n) * epsilon / n
    best, top = 0, 0
    for a, q in enumerate(q_values):
        if q > top:
            best, top = a, q
    probs[best] += 1 - epsilon
    return probs
