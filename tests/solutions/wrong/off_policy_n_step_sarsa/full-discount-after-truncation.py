"""subtle: The shortened returns after truncation discount their final value by gamma**n."""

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


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    for _ in range(n_episodes):
        S, A, R, terminated = _rollout(env, lambda s: behavior[s], u)
        if not terminated:
            A = np.append(A, _pick(behavior[S[-1]], u))
        ratios = target[S[: len(A)], A] / behavior[S[: len(A)], A]
        for t in range(len(R)):
            end = min(t + n, len(R))
            G = R[t:end] @ _F(gamma) ** np.arange(end - t, dtype=_F)
            if end < len(A):
                G += gamma**n * Q[S[end], A[end]]
            Q[S[t], A[t]] += alpha * ratios[t + 1 : end + 1].prod() * (G - Q[S[t], A[t]])
    return Q
