"""common: The target uses the old action in the next state."""

import numpy as np


def greedy(q, rng):
    return int(np.argmax(q))


def choose(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return greedy(q, rng)


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(Q[s2], epsilon, rng)
            future = 0.0 if terminated else Q[s2][a]
            Q[s][a] += alpha * (r + gamma * future - Q[s][a])
            if terminated or truncated:
                break
            s, a = s2, a2
    return Q
