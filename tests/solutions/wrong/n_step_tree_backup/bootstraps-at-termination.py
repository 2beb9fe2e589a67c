"""common: The terminal observation is given future value."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _pick(p, u):
    edges = np.cumsum(p, dtype=np.float64)
    return int(np.searchsorted(edges / edges[-1], next(u), side="right"))


def _table(env):
    return np.zeros((env.observation_space.n, env.action_space.n), _F)


def _rollout(env, chances, u):
    states, actions, rewards = [env.reset()[0]], [], []
    terminated = truncated = False
    while not (terminated or truncated):
        actions.append(_pick(chances(states[-1]), u))
        s, r, terminated, truncated, _ = env.step(actions[-1])
        states.append(s)
        rewards.append(r)
    return np.array(states), np.array(actions), np.array(rewards, _F), terminated


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q, u, pi = _table(env), _uniforms(rng), np.array(target, _F)
    for _ in range(n_episodes):
        S, A, R, terminated = _rollout(env, lambda s: behavior[s], u)
        for t in range(len(R)):
            k = np.arange(t, min(t + n, len(R)))
            future = (pi[S[k + 1]] * Q[S[k + 1]]).sum(axis=1)
            errors = R[k] + gamma * future - Q[S[k], A[k]]
            shares = np.cumprod(np.append(_F(1), gamma * pi[S[k[1:]], A[k[1:]]]))
            Q[S[t], A[t]] += alpha * (shares @ errors)
    return Q
