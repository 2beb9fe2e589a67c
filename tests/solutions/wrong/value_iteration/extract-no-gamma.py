"""subtle: The final choice of actions leaves out gamma."""
import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(P.shape[0])
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        change = np.max(np.abs(new - V))
        V = new
        if change <= tol:
            break
    return np.argmax(R + P @ V, axis=1), V
