"""subtle: Actions are drawn from Q as it stood when the episode began."""

import numpy as np


def greedy(q, rng):
    return max(range(len(q)), key=lambda i: (q[i], i))


def choose(q, epsilon, rng):
    if np.random.rand() < epsilon:
        return np.random.randint(len(q))
    return greedy(q, rng)


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(n_episodes):
        pi = [list(Q[i]) for i in range(env.observation_space.n)]
        s, _ = env.reset()
        a = choose(pi[s], epsilon, rng)
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(pi[s2], epsilon, rng)
            future = 0.0 if terminated else Q[s2][a2]
            Q[s][a] += alpha * (r + gamma * future - Q[s][a])
            if terminated or truncated:
                break
            s, a = s2, a2
    return Q
