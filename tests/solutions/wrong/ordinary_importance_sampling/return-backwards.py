"""common: The return is accumulated forwards, so early rewards are discounted most."""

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
    return episode


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    out = np.zeros(n_episodes)
    total = 0.0
    for i in range(n_episodes):
        episode = play(env, behavior, rng)
        G, rho = 0.0, 1.0
        for s, a, r in episode:
            G = r + gamma * G
            rho *= target[s, a] / behavior[s, a]
        total += rho * G
        out[i] = total / (i + 1)
    return out
