"""common: Planning bootstraps from terminal observations."""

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


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q = _zeros(env.observation_space.n, env.action_space.n)
    model = {}
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            A = _explore(Q[S], epsilon)
            S2, R, terminated, truncated, _ = env.step(A)
            Q[S][A] += alpha * (R + (0.0 if terminated else gamma * max(Q[S2])) - Q[S][A])
            model.setdefault(S, {})[A] = (R, S2, terminated)
            for _ in range(n_planning):
                s = random.choice(list(model))
                a = random.choice(list(model[s]))
                r, s2, ended = model[s][a]
                Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])
            S = S2
            if terminated or truncated:
                break
    return Q
