"""common: The returns are left in reverse order and paired with the wrong states."""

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


def returns_of(episode, gamma):
    out = []
    g = 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        for (s, _, _), G in zip(episode, returns_of(episode, gamma)):
            V[s] += alpha * (G - V[s])
    return V
