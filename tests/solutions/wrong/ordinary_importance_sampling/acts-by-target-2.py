"""common: Episodes are played with the target policy."""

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


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    out = np.zeros(n_episodes)
    total = 0.0
    for i in range(n_episodes):
        episode = play(env, target, rng)
        G, rho = 0.0, 1.0
        for s, a, r in reversed(episode):
            G = r + gamma * G
            rho *= target[s, a] / behavior[s, a]
        total += rho * G
        out[i] = total / (i + 1)
    return out
