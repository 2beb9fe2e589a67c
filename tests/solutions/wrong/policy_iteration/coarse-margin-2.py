"""subtle: An action is only changed if it gains more than a fixed 0.01, whatever tol is."""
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
        stable = True
        for s in rows:
            old = actions[s]
            if Q[s].max() > Q[s, old] + 0.01:
                actions[s] = Q[s].argmax()
            if actions[s] != old:
                stable = False
        if stable:
            return actions, V
