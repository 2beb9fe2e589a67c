"""subtle: The number that decided to explore is reused to choose the action, favouring low actions."""
import random
import numpy as np


def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    best = int(np.argmax(q_values))
    u = random.random()
    if u < epsilon:
        return int(u * n)
    return best
