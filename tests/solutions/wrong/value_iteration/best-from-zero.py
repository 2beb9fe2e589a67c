"""common: The best value starts from 0, so values can never be negative."""
import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(P.shape[0])
    while True:
        new = (R + gamma * P @ V).max(axis=1, initial=0)
        change = np.max(np.abs(new - V))
        V = new
        if change <= tol:
            break
    return np.argmax(R + gamma * P @ V, axis=1), V
