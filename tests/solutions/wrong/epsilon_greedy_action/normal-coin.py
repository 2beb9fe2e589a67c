"""common: The exploration coin is drawn from a normal distribution."""
import numpy as np


def greedy(q, rng):
    return max(range(len(q)), key=lambda a: (q[a], a))


def epsilon_greedy_action(q_values, epsilon, rng):
    best = greedy(q_values, rng)
    if np.random.randn() < epsilon:
        return int(rng.integers(len(q_values)))
    return best
