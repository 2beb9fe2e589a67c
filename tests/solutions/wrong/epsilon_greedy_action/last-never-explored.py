"""common: Exploration never picks the last action."""
import numpy as np

def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    if rng.random() < epsilon:
        return int(rng.integers(0, max(1, n - 1)))
    return int(np.argmax(q_values))
