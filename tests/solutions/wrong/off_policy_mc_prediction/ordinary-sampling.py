"""common: Weighted returns are divided by the number of visits, not the sum of weights."""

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


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    u = _uniforms(rng)
    # Products of ratios can leave float32's range, so the sums are float64.
    top, bottom = np.zeros(target.shape), np.zeros(target.shape)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: behavior[s], u)
        visits = S[:-1], A
        ratios = target[visits] / behavior[visits]
        W = np.cumprod(np.append(ratios[1:], 1.0)[::-1])[::-1]
        np.add.at(top, visits, W * _returns(R, gamma))
        np.add.at(bottom, visits, 1)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0).astype(_F)
