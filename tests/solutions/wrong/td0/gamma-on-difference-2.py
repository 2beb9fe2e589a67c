"""common: Gamma multiplies the difference of the two values."""

import numpy as np


def pick(probs, rng):
    return int(rng.choice(len(probs), p=probs))


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            target = r if terminated else r + gamma * V[s2]
            V[s] += alpha * (target - gamma * V[s])
            s = s2
    return V
