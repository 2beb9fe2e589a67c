"""common: The target uses the best next action."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _act(q, epsilon, u):
    if next(u) < epsilon:
        return int(next(u) * len(q))
    return int(np.argmax(q))


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w, u = np.zeros((n_tiles, env.action_space.n), _F), _uniforms(rng)
    for _ in range(n_episodes):
        x, done = np.array(tiles(env.reset()[0]), int), False
        a = _act(w[x].sum(axis=0), epsilon, u)
        while not done:
            observation, r, terminated, truncated, _ = env.step(a)
            x2 = np.array(tiles(observation), int)
            q2 = w[x2].sum(axis=0)
            a2 = _act(q2, epsilon, u)
            w[x, a] += alpha * (r + gamma * q2.max() * (not terminated) - w[x, a].sum())
            x, a, done = x2, a2, terminated or truncated
    return w
