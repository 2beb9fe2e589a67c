"""subtle: Actions within 0.001 of the best are treated as tied with it."""

import random
import numpy as np


def pick(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    best = max(q)
    return random.choice([i for i, v in enumerate(q) if abs(v - best) < 1e-3])


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = pick(Q[s2], epsilon, rng)
            target = r + gamma * Q[s2, a2] * (not terminated)
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q
