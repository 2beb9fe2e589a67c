"""subtle: Planning draws without replacement whenever the model is large enough."""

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


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    reward, goes_on = _table(env), _table(env)
    following = np.full(Q.shape, -1)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            a = _act(Q[s], epsilon, u)
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * Q[s2].max() * (not terminated) - Q[s, a])
            reward[s, a], following[s, a], goes_on[s, a] = r, s2, not terminated
            known = np.argwhere(following >= 0)
            for i, j in known[rng.choice(len(known), n_planning, replace=len(known) < n_planning)]:
                future = goes_on[i, j] * Q[following[i, j]].max()
                Q[i, j] += alpha * (reward[i, j] + gamma * future - Q[i, j])
            s, done = s2, terminated or truncated
    return Q
