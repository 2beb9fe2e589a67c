"""common: The immediate reward is discounted too."""

import random
from collections import defaultdict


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


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        G = 0.0
        for s, a, r in reversed(play(env, policy, rng)):
            G = gamma * (r + G)
            V[s] = (1 - alpha) * V[s] + alpha * G
    return dict(V)
