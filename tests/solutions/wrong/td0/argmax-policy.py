"""common: It takes the likeliest action instead of sampling the policy."""

import numpy as np


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = int(np.argmax(policy[s]))
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            target = r if terminated else r + gamma * V[s2]
            V[s] += alpha * (target - V[s])
            s = s2
    return V
