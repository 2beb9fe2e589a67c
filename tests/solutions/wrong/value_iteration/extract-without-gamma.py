"""subtle: The final greedy actions are computed without gamma."""

import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        delta = np.abs(new - V).max()
        V = new
        if delta <= tol:
            break
    return (R + P @ V).argmax(axis=1), V
