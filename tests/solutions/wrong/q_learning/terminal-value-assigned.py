"""subtle: On termination Q is set to the reward outright, without the step size."""

import random
import numpy as np


def pick(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    best = max(q)
    return random.choice([i for i, v in enumerate(q) if v == best])


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            target = r if terminated else r + gamma * np.max(Q[s2])
            if terminated:
                Q[s, a] = r
            else:
                Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q
