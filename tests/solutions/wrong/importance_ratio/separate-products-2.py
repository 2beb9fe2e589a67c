"""subtle: Numerator and denominator are multiplied out separately and underflow on long episodes."""

import numpy as np


def importance_ratio(states, actions, target, behavior):
    return np.prod(target[states, actions]) / np.prod(behavior[states, actions])
