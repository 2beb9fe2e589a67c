"""common: Every reset gets the same seed."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _pick(p, u):
    edges = np.cumsum(p, dtype=np.float64)
    return int(np.searchsorted(edges / edges[-1], next(u), side="right"))


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    X, u = np.array(features, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        s, done = env.reset(seed=42)[0], False
        while not done:
            s2, r, terminated, truncated, _ = env.step(_pick(policy[s], u))
            w += alpha * (r + gamma * (X[s2] @ w) * (not terminated) - X[s] @ w) * X[s]
            s, done = s2, terminated or truncated
    return w
