"""common: The ratio is overwritten at each step instead of multiplied."""
import numpy as np


def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for s, a in zip(states, actions):
        rho = target[s, a] / behavior[s, a]
    return float(rho)
