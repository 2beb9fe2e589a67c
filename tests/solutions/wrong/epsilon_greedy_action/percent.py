"""subtle: Epsilon is cut to a whole percentage, so epsilon under 0.01 never explores."""
import numpy as np

def epsilon_greedy_action(q_values, epsilon, rng):
    n = len(q_values)
    if rng.integers(100) < int(epsilon * 100):
        return int(rng.integers(n))
    return int(np.argmax(q_values))
