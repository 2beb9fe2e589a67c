"""common: There is no bootstrap after truncation."""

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


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = _zeros(n_tiles, env.action_space.n)

    def q(active):
        return [sum(w[i][a] for i in active) for a in range(env.action_space.n)]

    for _ in range(n_episodes):
        S = list(tiles(env.reset()[0]))
        A = _explore(q(S), epsilon)
        while True:
            observation, R, terminated, truncated, _ = env.step(A)
            delta = R - q(S)[A]
            if not (terminated or truncated):
                S2 = list(tiles(observation))
                A2 = _explore(q(S2), epsilon)
                delta += gamma * q(S2)[A2]
            for i in S:
                w[i][A] += alpha * delta
            if terminated or truncated:
                break
            S, A = S2, A2
    return w
