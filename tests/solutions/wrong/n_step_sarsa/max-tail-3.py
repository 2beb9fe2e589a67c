"""common: The tail is the best value instead of that of the drawn action."""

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


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))

    def update(window, s2, a2, terminated):
        G = 0.0 if terminated else max(Q[s2])
        for _, _, r in reversed(window):
            G = r + gamma * G
        s, a, _ = window.pop(0)
        Q[s][a] += alpha * (G - Q[s][a])

    for episode in range(n_episodes):
        window = []
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            window.append((s, a, r))
            a2 = choose(Q[s2], epsilon, rng)
            if len(window) == n:
                update(window, s2, a2, terminated)
            s, a = s2, a2
        while window:
            update(window, s, a, terminated)
    return Q
