"""common: The maximum over actions starts at zero, so no value is negative."""

import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(R.shape[0])
    while True:
        new = (R + gamma * P @ V).max(axis=1, initial=0.0)
        done = np.max(np.abs(new - V)) <= tol
        V = new
        if done:
            break
    actions = (R + gamma * P @ V).argmax(axis=1)
    return actions, V
