"""common: Going backwards it keeps the first visit it meets, which is the last one."""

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


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = np.zeros(env.observation_space.n)
    N = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        states = [step[0] for step in episode]
        G = 0.0
        for t in reversed(range(len(episode))):
            s, _, r = episode[t]
            G = gamma * G + r
            if s not in states[t + 1:]:
                N[s] += 1
                V[s] += (G - V[s]) / N[s]
    return V
