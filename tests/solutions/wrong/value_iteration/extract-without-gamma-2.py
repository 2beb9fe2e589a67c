"""subtle: The final greedy policy is taken without discounting."""
import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(len(P))
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        delta = np.abs(new - V).max()
        V = new
        if delta <= tol:
            break
    actions = (R + P @ V).argmax(axis=1)
    return actions, V
