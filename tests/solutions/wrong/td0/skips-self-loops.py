"""subtle: Steps that stay in the same state are not learned from."""

import numpy as np


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = rng.choice(env.action_space.n, p=policy[s])
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            target = r if terminated else r + gamma * V[s2]
            if s2 != s or done:
                V[s] += alpha * (target - V[s])
            s = s2
    return V
