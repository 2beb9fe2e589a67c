"""common: Each return is paired with the next state's features."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _pick(p, u):
    edges = np.cumsum(p, dtype=np.float64)
    return int(np.searchsorted(edges / edges[-1], next(u), side="right"))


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


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    X, u = np.array(features, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: policy[s], u)
        for x, g in zip(X[S[1:]], _returns(R, gamma)):
            w += alpha * (g - x @ w) * x
    return w
