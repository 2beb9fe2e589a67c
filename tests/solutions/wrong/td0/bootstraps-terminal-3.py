"""common: Bootstraps from the terminal observation."""

import numpy as np


def pick(probs, rng):
    u = np.random.rand()
    for i, p in enumerate(probs):
        u -= p
        if u < 0:
            return i
    return len(probs) - 1


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for episode in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            target = r + gamma * V[s2]
            V[s] += alpha * (target - V[s])
            s = s2
    return V
