"""common: The longest return does not get the leftover weight."""
import numpy as np


def lambda_returns(rewards, next_values, gamma, lam):
    T = len(rewards)
    G = np.zeros(T)
    for t in range(T):
        total = 0.0
        for n in range(1, T - t + 1):
            total += gamma ** (n - 1) * rewards[t + n - 1]
            g_n = total + gamma**n * next_values[t + n - 1]
            weight = lam ** (n - 1)
            weight *= 1 - lam
            G[t] += weight * g_n
    return G
