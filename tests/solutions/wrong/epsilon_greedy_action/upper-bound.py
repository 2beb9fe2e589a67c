"""common: Exploring never picks the last action."""
import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    best = int(np.argmax(q_values))
    if rng.random() < epsilon:
        return int(np.random.randint(0, max(1, n - 1)))
    return best
