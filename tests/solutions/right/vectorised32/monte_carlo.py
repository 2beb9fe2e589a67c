import numpy as np

from ._sampling import cdf, q_shape, rollout, uniforms
from .exploration import soften
from .returns import scan


def _mean(sums, counts):
    return (sums / np.maximum(counts, 1)).astype(np.float32)


def _predict(env, policy, n_episodes, gamma, rng, first_only):
    k, c, u = int(env.observation_space.n), cdf(policy), uniforms(rng)
    sums, counts = np.zeros((2, k))
    for _ in range(n_episodes):
        S, _, R, _ = rollout(env, c, u, rng)
        S, G = S[:-1], scan(R, gamma)
        if first_only:
            S, t = np.unique(S, return_index=True)
            G = G[t]
        sums += np.bincount(S, G, k)
        counts += np.bincount(S, minlength=k)
    return _mean(sums, counts)


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    return _predict(env, policy, n_episodes, gamma, rng, True)


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    return _predict(env, policy, n_episodes, gamma, rng, False)


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V, c, u = np.zeros(env.observation_space.n, np.float32), cdf(policy), uniforms(rng)
    for _ in range(n_episodes):
        S, _, R, _ = rollout(env, c, u, rng)
        S, G = S[:-1], scan(R, gamma)
        for s in np.unique(S):  # closed form of the first-to-last updates (2.6)
            g = G[S == s]
            decay = (1.0 - alpha) ** np.arange(len(g), -1, -1)
            V[s] = decay[0] * V[s] + alpha * (decay[1:] @ g)
    return V


def _control(env, n_episodes, epsilon, gamma, rng, first=None):
    shape, u = q_shape(env), uniforms(rng)
    sums, counts = np.zeros((2, *shape))
    for _ in range(n_episodes):
        S, A, R, _ = rollout(env, cdf(soften(_mean(sums, counts), epsilon)), u, rng, first)
        pairs, t = np.unique(np.ravel_multi_index((S[:-1], A), shape), return_index=True)
        sums.flat[pairs] += scan(R, gamma)[t]
        counts.flat[pairs] += 1
    return _mean(sums, counts)


def mc_exploring_starts(env, n_episodes, gamma, rng):
    return _control(env, n_episodes, 0.0, gamma, rng, cdf(np.ones(env.action_space.n)))


def mc_control(env, n_episodes, epsilon, gamma, rng):
    return _control(env, n_episodes, epsilon, gamma, rng)
