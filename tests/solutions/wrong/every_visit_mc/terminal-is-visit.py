"""common: The observation that ends the episode is counted as a visit with return 0."""

import numpy as np


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    done = False
    while not done:
        a = int(rng.choice(len(policy[s]), p=policy[s]))
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        done = terminated or truncated
        s = s2
    episode.append((s, None, 0.0))
    return episode


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    returns = [[] for _ in range(env.observation_space.n)]
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        G = 0.0
        for s, a, r in episode[::-1]:
            G = r + gamma * G
            returns[s].append(G)
    return [float(np.mean(g)) if g else 0.0 for g in returns]
