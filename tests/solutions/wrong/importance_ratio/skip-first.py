"""common: The first step is left out."""
import numpy as np

def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for s, a in zip(states[1:], actions[1:]):
        rho *= target[s, a] / behavior[s, a]
    return rho
