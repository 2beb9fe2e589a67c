"""common: Traces are not cleared between episodes."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _pick(p, u):
    edges = np.cumsum(p, dtype=np.float64)
    return int(np.searchsorted(edges / edges[-1], next(u), side="right"))


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V, u = np.zeros(env.observation_space.n, _F), _uniforms(rng)
    z = np.zeros_like(V)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            s2, r, terminated, truncated, _ = env.step(_pick(policy[s], u))
            z *= gamma * lam
            z[s] += 1
            V += alpha * (r + gamma * V[s2] * (not terminated) - V[s]) * z
            s, done = s2, terminated or truncated
    return V
