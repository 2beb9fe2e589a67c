"""subtle: A row that sums to zero is taken as unvisited and gets uniform chances."""
import numpy as np

def epsilon_greedy_probabilities(q_values, epsilon):
    q = np.asarray(q_values)
    n = len(q)
    if q.sum() == 0:
        return np.ones(n) / n
    probs = np.full(n, epsilon / n)
    best = q == q.max()
    probs[best] += (1 - epsilon) / best.sum()
    return probs
