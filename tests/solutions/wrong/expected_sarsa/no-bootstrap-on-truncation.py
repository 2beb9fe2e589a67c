"""common: There is no bootstrap after truncation."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _act(q, epsilon, u):
    if next(u) < epsilon:
        return int(next(u) * len(q))
    return int(np.argmax(q))


def _table(env):
    return np.zeros((env.observation_space.n, env.action_space.n), _F)


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            a = _act(Q[s], epsilon, u)
            s2, r, terminated, truncated, _ = env.step(a)
            future = (1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean()
            Q[s, a] += alpha * (r + gamma * future * (not (terminated or truncated)) - Q[s, a])
            s, done = s2, terminated or truncated
    return Q
