"""common: Each policy gets a single evaluation sweep, so it stops before the values converge."""

import numpy as np


def policy_iteration(P, R, gamma, tol):
    nS, nA = R.shape
    actions = [0] * nS
    V = np.zeros(nS)
    while True:
        while True:
            delta = 0.0
            for s in range(nS):
                v = R[s, actions[s]] + gamma * P[s, actions[s]] @ V
                delta = max(delta, abs(v - V[s]))
                V[s] = v
            break
        stable = True
        for s in range(nS):
            q = R[s] + gamma * P[s] @ V
            if q.max() > q[actions[s]] + 1e-12:
                actions[s] = int(q.argmax())
                stable = False
        if stable:
            return actions, V
