"""subtle: Every gradient is taken at the theta that played the episode."""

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


def _rollout(env, chances, u):
    states, actions, rewards = [env.reset()[0]], [], []
    terminated = truncated = False
    while not (terminated or truncated):
        actions.append(_pick(chances(states[-1]), u))
        s, r, terminated, truncated, _ = env.step(actions[-1])
        states.append(s)
        rewards.append(r)
    return np.array(states), np.array(actions), np.array(rewards, _F), terminated


def _returns(R, gamma):
    G = np.array(R, _F)
    for t in range(len(G) - 2, -1, -1):
        G[t] += gamma * G[t + 1]
    return G


def _score(x, theta, a):
    return np.outer(x, np.eye(theta.shape[1], dtype=_F)[a] - _softmax(x @ theta))


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    X, theta, u = np.array(features, _F), np.array(initial_theta, _F), _uniforms(rng)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: _softmax(X[s] @ theta), u)
        G = _returns(R, gamma)
        old = theta.copy()
        for t in range(len(R)):
            theta += alpha * gamma**t * G[t] * _score(X[S[t]], old, A[t])
    return theta
