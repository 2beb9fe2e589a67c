"""common: The baseline includes the reward just received."""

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


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k, u = env.action_space.n, _uniforms(rng)
    H, R = np.zeros(k, _F), np.zeros(n_episodes, _F)
    for t in range(n_episodes):
        env.reset()
        pi = _softmax(H)
        a = _pick(pi, u)
        R[t] = env.step(a)[1]
        baseline = R[: t + 1].mean() if use_baseline else 0
        H += alpha * (R[t] - baseline) * (np.eye(k, dtype=_F)[a] - pi)
    return H
