"""common: The old policy is an alias of the new one, so it stops after one improvement."""
import numpy as np


def policy_iteration(P, R, gamma, tol):
    rows = np.arange(len(R))
    actions = np.zeros(len(R), dtype=int)
    V = np.zeros(len(R))
    while True:
        while True:
            new = R[rows, actions] + gamma * P[rows, actions] @ V
            delta = np.abs(new - V).max()
            V = new
            if delta <= tol:
                break
        Q = R + gamma * P @ V
        previous = actions
        for s in rows:
            old = actions[s]
            if Q[s].max() > Q[s, old] + 1e-12:
                actions[s] = Q[s].argmax()
        if np.array_equal(previous, actions):
            return actions, V
