"""common: The longest return gets only its usual weight."""

import math
import random


def lambda_returns(rewards, next_values, gamma, lam):
    T = len(rewards)
    G = []
    for t in range(T):
        total, paid = 0.0, 0.0
        for n in range(1, T - t + 1):
            paid += gamma ** (n - 1) * rewards[t + n - 1]
            G_n = paid + gamma**n * next_values[t + n - 1]
            if n < T - t:
                total += (1 - lam) * lam ** (n - 1) * G_n
            else:
                total += (1 - lam) * lam ** (n - 1) * G_n
        G.append(total)
    return G
