"""common: The target uses the best next value."""

import random
from collections import defaultdict
import numpy as np


def greedy(q, rng):
    top = max(q)
    return random.choice([i for i in range(len(q)) if q[i] == top])


def choose(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    return greedy(q, rng)


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(Q[s2], epsilon, rng)
            future = 0.0 if terminated else max(Q[s2])
            Q[s][a] += alpha * (r + gamma * future - Q[s][a])
            if terminated or truncated:
                break
            s, a = s2, a2
    return Q
