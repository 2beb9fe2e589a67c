"""subtle: full_like gives an integer array when the values are whole."""
import numpy as np

def epsilon_greedy_probabilities(q_values, epsilon):
    q = np.asarray(q_values)
    n = len(q)
    probs = np.full_like(q, epsilon / n)
    best = q == q.max()
    probs[best] = probs[best] + (1 - epsilon) / best.sum()
    return probs
