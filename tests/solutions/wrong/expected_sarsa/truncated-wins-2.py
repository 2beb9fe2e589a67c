"""subtle: When both flags are set, the target bootstraps."""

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


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    k = env.action_space.n
    Q = _zeros(env.observation_space.n, k)
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            A = _explore(Q[S], epsilon)
            S2, R, terminated, truncated, _ = env.step(A)
            expected = 0.0
            if truncated or not terminated:
                best = [a for a in range(k) if Q[S2][a] == max(Q[S2])]
                for a in range(k):
                    p = epsilon / k
                    if a in best:
                        p += (1 - epsilon) / len(best)
                    expected += p * Q[S2][a]
            Q[S][A] += alpha * (R + gamma * expected - Q[S][A])
            S = S2
            if terminated or truncated:
                break
    return Q
