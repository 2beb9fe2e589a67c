"""common: Exploring picks only among the non-greedy actions."""

import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.choice([a for a in range(len(q_values)) if a != np.argmax(q_values)] or [0]))
    return int(np.argmax(q_values))
