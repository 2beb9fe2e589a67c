"""common: It always takes the likeliest action of the policy."""
from collections import defaultdict
import numpy as np


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = int(np.argmax(policy[s]))
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            future = 0.0 if terminated else V[s2]
            V[s] += alpha * (r + gamma * future - V[s])
            s = s2
    return V
