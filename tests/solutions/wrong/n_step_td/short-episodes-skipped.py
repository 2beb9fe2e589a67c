"""subtle: Episodes shorter than n update nothing."""
import random
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for ep in range(n_episodes):
        s, _ = env.reset()
        window = []
        steps = 0
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(sample(policy[s], rng))
            done = terminated or truncated
            steps += 1
            window.append((s, r))
            while len(window) == n or (done and window and steps >= n):
                G = sum(gamma**k * x for k, (_, x) in enumerate(window))
                if not terminated:
                    G += gamma**len(window) * V[s2]
                old, _ = window.pop(0)
                V[old] += alpha * (G - V[old])
            s = s2
    return V
