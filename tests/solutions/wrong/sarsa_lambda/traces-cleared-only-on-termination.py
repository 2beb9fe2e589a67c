"""subtle: Traces are cleared after termination but survive truncation."""

import numpy as np


_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _act(q, epsilon, u):
    if next(u) < epsilon:
        return int(next(u) * len(q))
    return int(np.argmax(q))


def _table(env):
    return np.zeros((env.observation_space.n, env.action_space.n), _F)


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    z = np.zeros_like(Q)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        a = _act(Q[s], epsilon, u)
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = _act(Q[s2], epsilon, u)
            z *= gamma * lam
            z[s, a] = 1
            Q += alpha * (r + gamma * Q[s2, a2] * (not terminated) - Q[s, a]) * z
            if terminated:
                z[:] = 0
            s, a, done = s2, a2, terminated or truncated
    return Q
