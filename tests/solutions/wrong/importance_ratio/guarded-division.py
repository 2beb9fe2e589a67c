"""subtle: Adds 1e-8 to the product of behaviour chances, which shrinks long episodes."""

import numpy as np


def importance_ratio(states, actions, target, behavior):
    top = bottom = 1.0
    for s, a in zip(states, actions):
        top *= target[s, a]
        bottom *= behavior[s, a]
    return top / (bottom + 1e-8)
