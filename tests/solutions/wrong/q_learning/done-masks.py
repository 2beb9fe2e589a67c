"""common: Truncation is treated as termination."""
import random
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    top = max(row)
    return random.choice([a for a, q in enumerate(row) if q == top])


def pick(row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(row)))
    return greedy(row, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            best = 0.0 if terminated or truncated else max(Q[s2])
            Q[s][a] += alpha * (r + gamma * best - Q[s][a])
            if terminated or truncated:
                break
            s = s2
    return Q
