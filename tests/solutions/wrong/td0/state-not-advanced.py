"""common: The state is never advanced."""

import random
from collections import defaultdict
import numpy as np


def pick(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for episode in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            target = r if terminated else r + gamma * V[s2]
            V[s] += alpha * (target - V[s])
    return V
