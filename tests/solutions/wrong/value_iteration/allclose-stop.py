"""subtle: The stopping test uses allclose, whose relative tolerance stops large values early."""
import numpy as np


def value_iteration(P, R, gamma, tol):
    V = np.zeros(len(P))
    while True:
        new = (R + gamma * P @ V).max(axis=1)
        settled = np.allclose(new, V, atol=tol)
        V = new
        if settled:
            break
    actions = (R + gamma * P @ V).argmax(axis=1)
    return actions, V
