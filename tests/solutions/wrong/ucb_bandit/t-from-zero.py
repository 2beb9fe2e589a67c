"""common: t is counted from 0."""

import numpy as np


_F = np.float32


def ucb_bandit(env, n_episodes, c, rng):
    k = env.action_space.n
    Q, N = np.zeros(k, _F), np.zeros(k, _F)
    for t in range(n_episodes):
        env.reset()
        a = t if t < k else int(np.argmax(Q + _F(c) * np.sqrt(np.log(_F(t)) / N)))
        r = _F(env.step(a)[1])
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q
