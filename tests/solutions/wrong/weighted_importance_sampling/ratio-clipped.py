"""subtle: Ratios are capped at 1000 for stability."""

import random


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
    history = []
    v = C = 0.0
    for _ in range(n_episodes):
        G, W = 0.0, 1.0
        for s, a, r in play(env, behavior, rng)[::-1]:
            G = gamma * G + r
            W *= target[s][a] / behavior[s][a]
        W = min(W, 1000.0)
        C += W
        if C > 0:
            v += W / C * (G - v)
        history.append(v)
    return history
