"""common: Actions are drawn from Q1 alone."""

import math
import random


def _zeros(rows, columns):
    return [[0.0] * columns for _ in range(rows)]


def _argmax(values):
    best = max(values)
    return random.choice([a for a in range(len(values)) if values[a] == best])


def _explore(values, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(values))
    return _argmax(values)


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q1 = _zeros(env.observation_space.n, env.action_space.n)
    Q2 = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            A = _explore(Q1[S], epsilon)
            S2, R, terminated, truncated, _ = env.step(A)
            if random.random() < 0.5:
                future = 0.0 if terminated else Q2[S2][_argmax(Q1[S2])]
                Q1[S][A] += alpha * (R + gamma * future - Q1[S][A])
            else:
                future = 0.0 if terminated else Q1[S2][_argmax(Q2[S2])]
                Q2[S][A] += alpha * (R + gamma * future - Q2[S][A])
            S = S2
            if terminated or truncated:
                break
    return Q1, Q2
