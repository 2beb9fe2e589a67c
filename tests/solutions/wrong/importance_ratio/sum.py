"""common: The step ratios are summed."""
import numpy as np

def importance_ratio(states, actions, target, behavior):
    rho = 0.0
    for s, a in zip(states, actions):
        rho += target[s, a] / behavior[s, a]
    return rho
