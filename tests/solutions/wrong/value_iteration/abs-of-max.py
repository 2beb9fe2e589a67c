"""subtle: It takes abs of the largest change instead of the largest abs change."""
import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(P.shape[0])
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        change = np.abs(np.max(new - V))
        V = new
        if change <= tol:
            break
    return np.argmax(R + gamma * P @ V, axis=1), V
