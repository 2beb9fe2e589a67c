"""common: Bootstraps from the terminal observation."""

import numpy as np


def greedy(q, rng):
    return int(np.argmax(q))


def choose(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return greedy(q, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        state, info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = choose(Q[state], epsilon, rng)
            nxt, reward, terminated, truncated, info = env.step(action)
            best = max(Q[nxt])
            Q[state][action] = (1 - alpha) * Q[state][action] + alpha * (reward + gamma * best)
            state = nxt
    return Q
