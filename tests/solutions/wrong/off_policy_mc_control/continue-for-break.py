"""common: A non-greedy action is skipped over instead of ending the backward pass."""

import random
from collections import defaultdict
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
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    C = defaultdict(float)
    for _ in range(n_episodes):
        episode = play(env, behavior, rng)
        G, W = 0.0, 1.0
        for t in range(len(episode) - 1, -1, -1):
            s, a, r = episode[t]
            G = gamma * G + r
            C[s, a] += W
            Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if Q[s][a] < Q[s].max():
                continue
            W = W / behavior[s][a]
    return dict(Q)
