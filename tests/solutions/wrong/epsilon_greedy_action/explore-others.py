"""common: Exploration leaves out the greedy action."""
import numpy as np

def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    if rng.random() < epsilon:
        return int(rng.choice([a for a in range(n) if a != np.argmax(q_values)] or [0]))
    return int(np.argmax(q_values))
