"""subtle: The estimate drops to 0 after any episode whose own ratio is 0."""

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


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    out = np.zeros(n_episodes)
    num = den = 0.0
    for i in range(n_episodes):
        episode = play(env, behavior, rng)
        G = sum(gamma ** t * r for t, (_, _, r) in enumerate(episode))
        rho = np.prod([target[s, a] / behavior[s, a] for s, a, _ in episode])
        num += rho * G
        den += rho
        out[i] = num / den if rho != 0 else 0.0
    return out
