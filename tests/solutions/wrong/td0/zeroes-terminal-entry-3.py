"""subtle: Sets the terminal observation's value to zero, wiping a real state."""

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
            if terminated:
                V[s2] = 0.0
            target = r + gamma * V[s2]
            V[s] += alpha * (target - V[s])
            s = s2
    return V
