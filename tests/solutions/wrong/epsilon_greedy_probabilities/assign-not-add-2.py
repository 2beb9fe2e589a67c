"""common: The best action is set to 1 - epsilon instead of getting it on top."""
import numpy as np

def epsilon_greedy_probabilities(q_values, epsilon):
    q = np.asarray(q_values)
    n = len(q)
    probs = np.full(n, epsilon / n)
    best = q == q.max()
    probs[best] = (1 - epsilon) / best.sum()
    return probs
