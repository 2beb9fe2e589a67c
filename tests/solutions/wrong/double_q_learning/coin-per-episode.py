"""subtle: The coin is tossed once an episode."""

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


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q, u = np.stack([_table(env), _table(env)]), _uniforms(rng)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        i = int(next(u) < 0.5)
        while not done:
            a = _act(Q[:, s].sum(axis=0), epsilon, u)
            s2, r, terminated, truncated, _ = env.step(a)
            future = Q[1 - i, s2, Q[i, s2].argmax()]
            Q[i, s, a] += alpha * (r + gamma * future * (not terminated) - Q[i, s, a])
            s, done = s2, terminated or truncated
    return Q[0], Q[1]
