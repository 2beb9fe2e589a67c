"""subtle: It overwrites the table entry of the terminal observation with zero."""
import random
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = sample(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            future = 0.0 if terminated else V[s2]
            V[s] += alpha * (r + gamma * future - V[s])
            if terminated:
                V[s2] = 0.0
            s = s2
    return V
