"""subtle: It stops when the mean change, not the largest, is within tol."""

import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(len(R))
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        delta = np.abs(new - V).mean()
        V = new
        if delta <= tol:
            break
    return (R + gamma * P @ V).argmax(axis=1), V
