"""subtle: The search for the best value starts from zero, so all-negative rows give action 0."""
import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    best, top = 0, 0.0
    for a, q in enumerate(q_values):
        if q > top:
            best, top = a, q
    if rng.random() < epsilon:
        return int(rng.integers(n))
    return best
