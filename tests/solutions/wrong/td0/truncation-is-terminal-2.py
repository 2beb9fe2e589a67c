"""common: Truncation is treated as termination."""
from collections import defaultdict
import numpy as np


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for episode in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = draw(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            future = 0.0 if terminated or truncated else V[s2]
            V[s] += alpha * (r + gamma * future - V[s])
            if terminated or truncated:
                break
            s = s2
    return V
