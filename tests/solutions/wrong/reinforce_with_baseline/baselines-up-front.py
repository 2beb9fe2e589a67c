"""subtle: All of an episode's baselines are worked out before its updates."""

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


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    X, theta, u = np.array(features, _F), np.array(initial_theta, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: _softmax(X[s] @ theta), u)
        G = _returns(R, gamma)
        baselines = X[S[:-1]] @ w
        for t, x in enumerate(X[S[:-1]]):
            delta = G[t] - baselines[t]
            w += alpha_w * delta * x
            theta += alpha_theta * gamma**t * delta * _score(x, theta, A[t])
    return theta, w
