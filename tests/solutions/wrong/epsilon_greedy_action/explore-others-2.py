"""common: Exploring leaves out the best action."""
import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    best = int(np.argmax(q_values))
    if rng.random() < epsilon:
        return int(rng.choice([a for a in range(n) if a != best] or [best]))
    return best
