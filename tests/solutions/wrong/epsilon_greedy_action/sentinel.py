"""subtle: The search for the best starts from -9999, so lower values are never picked."""
import numpy as np

def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    if rng.random() < epsilon:
        return int(rng.integers(n))
    best, top = 0, -9999
    for a, q in enumerate(q_values):
        if q > top:
            best, top = a, q
    return best
