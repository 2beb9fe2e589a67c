"""common: G is not reset between episodes."""

import random
import numpy as np


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    while True:
        a = random.choices(range(env.action_space.n), weights=policy[s])[0]
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        if terminated or truncated:
            return episode
        s = s2


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    G = 0.0
    returns = [[] for _ in range(env.observation_space.n)]
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        for s, a, r in episode[::-1]:
            G = r + gamma * G
            returns[s].append(G)
    return [float(np.mean(g)) if g else 0.0 for g in returns]
