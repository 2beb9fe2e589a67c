"""subtle: The same uniform number decides to explore and which action, without rescaling."""
import numpy as np

def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    u = rng.random()
    if u < epsilon:
        return int(u * n)
    return int(np.argmax(q_values))
