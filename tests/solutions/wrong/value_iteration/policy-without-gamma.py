"""subtle: The final actions are chosen without gamma."""

import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(R.shape[0])
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        done = np.max(np.abs(new - V)) <= tol
        V = new
        if done:
            break
    actions = (R + P @ V).argmax(axis=1)
    return actions, V
