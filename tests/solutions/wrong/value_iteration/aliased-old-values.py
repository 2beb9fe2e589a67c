"""common: The old values are an alias of the new, so it stops after one sweep."""
import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(len(P))
    while True:
        new = V
        for s in range(len(P)):
            new[s] = max(R[s] + gamma * P[s] @ V)
        delta = np.abs(new - V).max()
        V = new
        if delta <= tol:
            break
    actions = (R + gamma * P @ V).argmax(axis=1)
    return actions, V
