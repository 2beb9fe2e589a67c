"""common: Epsilon is the greedy share."""
import numpy as np

def epsilon_greedy_probabilities(q_values, epsilon):
    q = np.asarray(q_values)
    n = len(q)
    probs = np.full(n, (1 - epsilon) / n)
    best = q == q.max()
    probs[best] += epsilon / best.sum()
    return probs
