"""common: C counts visits instead of summing weights."""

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


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    C = np.zeros_like(Q)
    for _ in range(n_episodes):
        episode = play(env, behavior, rng)
        G, W = 0.0, 1.0
        for s, a, r in reversed(episode):
            G = gamma * G + r
            C[s, a] += 1
            Q[s, a] += W / C[s, a] * (G - Q[s, a])
            if a != np.argmax(Q[s]):
                break
            W /= behavior[s, a]
    return Q
