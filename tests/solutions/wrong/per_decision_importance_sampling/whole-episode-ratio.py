"""common: Every reward is weighted by the whole episode's ratio."""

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


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    u, G = _uniforms(rng), np.zeros(n_episodes, _F)
    for i in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: behavior[s], u)
        ratios = target[S[:-1], A] / behavior[S[:-1], A]
        G[i] = np.sum(float(gamma) ** np.arange(len(R)) * np.prod(ratios) * R)
    return (np.cumsum(G, dtype=float) / np.arange(1, n_episodes + 1)).astype(_F)
