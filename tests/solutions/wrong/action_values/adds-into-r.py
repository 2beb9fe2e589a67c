"""subtle: Q is an alias of R, so the input is modified."""

import numpy as np


def action_values(P, R, V, gamma):
    Q = np.asarray(R, dtype=float)
    Q += gamma * (P @ V)
    return Q
