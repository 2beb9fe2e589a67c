"""subtle: Fancy-indexed += counts a repeated state only once per episode."""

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
    return out[::-1]


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    total = np.zeros(env.observation_space.n)
    count = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        states = [step[0] for step in episode]
        total[states] += returns_of(episode, gamma)
        count[states] += 1
    return total / np.maximum(count, 1)
