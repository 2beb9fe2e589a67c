"""subtle: A small constant in the denominator biases the ratio for rare actions."""
import numpy as np


def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for s, a in zip(states, actions):
        rho *= target[s, a] / (behavior[s, a] + 1e-6)
    return float(rho)
