"""subtle: Steps go through a dict, so a repeated state counts once."""
import numpy as np

def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for s, a in dict(zip(states, actions)).items():
        rho *= target[s, a] / behavior[s, a]
    return rho
