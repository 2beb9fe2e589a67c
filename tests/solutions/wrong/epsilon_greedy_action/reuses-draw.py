"""subtle: The draw that decided to explore also picks the action, favouring low numbers."""

import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    u = rng.random()
    if u < epsilon:
        return int(u * len(q_values))
    return int(np.argmax(q_values))
