"""common: The reward is weighted by P, so it is lost when the episode ends."""

import numpy as np


def action_values(P, R, V, gamma):
    S, A = R.shape
    return [[sum(P[s, a, j] * (R[s, a] + gamma * V[j]) for j in range(S)) for a in range(A)] for s in range(S)]
