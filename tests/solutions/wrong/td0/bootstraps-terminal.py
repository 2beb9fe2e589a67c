"""common: It bootstraps from the terminal observation."""
import random
import numpy as np


def sample(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = sample(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            future = V[s2]
            V[s] += alpha * (r + gamma * future - V[s])
            s = s2
    return V
