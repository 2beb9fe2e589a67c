"""subtle: A row is treated as unexplored and played at random whenever no value is positive."""
import random
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    top = max(row)
    return random.choice([a for a, q in enumerate(row) if q == top])


def pick(row, eps, rng):
    if random.random() < eps:
        return random.randrange(len(row))
    return greedy(row, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = pick(Q[s], epsilon, rng) if max(Q[s]) > 0 else env.action_space.sample()
            s2, r, terminated, truncated, _ = env.step(a)
            best = 0.0 if terminated else max(Q[s2])
            Q[s][a] += alpha * (r + gamma * best - Q[s][a])
            if terminated or truncated:
                break
            s = s2
    return Q
