"""common: Truncation is treated as termination."""

import numpy as np


def greedy(q, rng):
    return max(range(len(q)), key=lambda i: (q[i], i))


def choose(q, epsilon, rng):
    if np.random.rand() < epsilon:
        return np.random.randint(len(q))
    return greedy(q, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(n_episodes):
        state, info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = choose(Q[state], epsilon, rng)
            nxt, reward, terminated, truncated, info = env.step(action)
            best = max(Q[nxt]) * (not (terminated or truncated))
            Q[state][action] = (1 - alpha) * Q[state][action] + alpha * (reward + gamma * best)
            state = nxt
    return Q
