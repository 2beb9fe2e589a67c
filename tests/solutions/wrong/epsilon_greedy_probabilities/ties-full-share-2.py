"""subtle: Every tied best action gets the whole 1 - epsilon."""
import numpy as np

def epsilon_greedy_probabilities(q_values, epsilon):
    q = np.asarray(q_values)
    n = len(q)
    probs = np.full(n, epsilon / n)
    best = q == q.max()
    probs[best] += (1 - epsilon)
    return probs
