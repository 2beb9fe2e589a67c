"""Ratios and weights stay in float64: they can leave the range of float32."""

import numpy as np

from ._sampling import cdf, q_shape, rollout, uniforms
from .returns import scan


def importance_ratio(states, actions, target, behavior):
    return np.divide(target[states, actions], behavior[states, actions], dtype=np.float64).prod()


def _collect(env, target, behavior, n_episodes, gamma, rng):
    c, u = cdf(behavior), uniforms(rng)
    rho, G = np.empty((2, n_episodes))
    for i in range(n_episodes):
        S, A, R, _ = rollout(env, c, u, rng)
        rho[i], G[i] = importance_ratio(S[:-1], A, target, behavior), scan(R, gamma)[0]
    return rho, G


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    rho, G = _collect(env, target, behavior, n_episodes, gamma, rng)
    return np.cumsum(rho * G) / np.arange(1, n_episodes + 1)  # unbounded, so float64


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    rho, G = _collect(env, target, behavior, n_episodes, gamma, rng)
    step = np.divide(rho, rho.cumsum(), out=np.zeros_like(rho), where=rho > 0)
    out, v = np.empty(n_episodes, np.float32), 0.0
    for i in range(n_episodes):
        v += step[i] * (G[i] - v)
        out[i] = v
    return out


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q, C = np.zeros(q_shape(env), np.float32), np.zeros(q_shape(env))
    c, u = cdf(behavior), uniforms(rng)
    for _ in range(n_episodes):
        S, A, R, _ = rollout(env, c, u, rng)
        w = 1.0
        for s, a, g in zip(S[-2::-1], A[::-1], scan(R, gamma)[::-1]):
            C[s, a] += w
            Q[s, a] += w / C[s, a] * (g - Q[s, a])
            if Q[s].argmax() != a:
                break
            w /= float(behavior[s, a])
    return Q
