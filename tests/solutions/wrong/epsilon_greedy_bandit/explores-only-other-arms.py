"""common: Exploring leaves out the greedy arm."""

import math
import random


def _argmax(values):
    best = max(values)
    return random.choice([a for a in range(len(values)) if values[a] == best])


def _explore(values, epsilon):
    if random.random() < epsilon:
        best = _argmax(values)
        return random.choice([a for a in range(len(values)) if a != best] or [best])
    return _argmax(values)


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q, N = [0.0] * k, [0] * k
    for _ in range(n_episodes):
        env.reset()
        A = _explore(Q, epsilon)
        R = env.step(A)[1]
        N[A] += 1
        Q[A] += (R - Q[A]) / N[A]
    return Q
