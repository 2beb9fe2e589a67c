"""common: There is no bootstrap after truncation."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _pick(p, u):
    edges = np.cumsum(p, dtype=np.float64)
    return int(np.searchsorted(edges / edges[-1], next(u), side="right"))


def _softmax(h):
    e = np.exp(h - h.max())
    return e / e.sum()


def _score(x, theta, a):
    return np.outer(x, np.eye(theta.shape[1], dtype=_F)[a] - _softmax(x @ theta))


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    X, theta, u = np.array(features, _F), np.array(initial_theta, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        s, done, discount = env.reset()[0], False, 1.0
        while not done:
            a = _pick(_softmax(X[s] @ theta), u)
            s2, r, terminated, truncated, _ = env.step(a)
            delta = r + gamma * (X[s2] @ w) * (not (terminated or truncated)) - X[s] @ w
            w += alpha_w * delta * X[s]
            theta += alpha_theta * discount * delta * _score(X[s], theta, a)
            s, done, discount = s2, terminated or truncated, discount * gamma
    return theta, w
