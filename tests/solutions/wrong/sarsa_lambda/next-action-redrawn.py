"""common: The action used in the target is not the one taken, which is drawn again."""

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


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    n_states, n_actions = env.observation_space.n, env.action_space.n
    Q = _zeros(n_states, n_actions)
    for _ in range(n_episodes):
        S, _ = env.reset()
        A = _explore(Q[S], epsilon)
        z = _zeros(n_states, n_actions)
        while True:
            S2, R, terminated, truncated, _ = env.step(A)
            delta = R - Q[S][A]
            z[S][A] = 1.0
            A2 = None
            if not terminated:
                A2 = _explore(Q[S2], epsilon)
                delta += gamma * Q[S2][A2]
            for s in range(n_states):
                for a in range(n_actions):
                    Q[s][a] += alpha * delta * z[s][a]
                    z[s][a] *= gamma * lam
            S, A = S2, _explore(Q[S2], epsilon)
            if terminated or truncated:
                break
    return Q
