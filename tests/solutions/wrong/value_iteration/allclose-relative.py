"""subtle: np.allclose adds a relative tolerance, so large values stop early."""

import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(R.shape[0])
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        done = np.allclose(new, V, atol=tol)
        V = new
        if done:
            break
    actions = (R + gamma * P @ V).argmax(axis=1)
    return actions, V
