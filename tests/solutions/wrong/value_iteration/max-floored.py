"""common: The maximum over actions starts at zero, so no value is negative."""
import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(len(P))
    while True:
        new = (R + gamma * P @ V).max(axis=1, initial=0.0)
        delta = np.abs(new - V).max()
        V = new
        if delta <= tol:
            break
    actions = (R + gamma * P @ V).argmax(axis=1)
    return actions, V
