"""subtle: A sum of ratios below 1e-10 is treated as 0."""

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


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    out = np.zeros(n_episodes)
    num = den = 0.0
    for i in range(n_episodes):
        episode = play(env, behavior, rng)
        G = sum(gamma ** t * r for t, (_, _, r) in enumerate(episode))
        rho = np.prod([target[s, a] / behavior[s, a] for s, a, _ in episode])
        num += rho * G
        den += rho
        out[i] = num / den if den > 1e-10 else 0.0
    return out
