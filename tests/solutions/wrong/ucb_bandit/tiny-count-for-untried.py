"""subtle: Untried arms rely on a tiny number added to N, so they are not tried first when c is 0."""

import numpy as np


_F = np.float32


def ucb_bandit(env, n_episodes, c, rng):
    k = env.action_space.n
    Q, N = np.zeros(k, _F), np.zeros(k, _F)
    for t in range(n_episodes):
        env.reset()
        a = int(np.argmax(Q + _F(c) * np.sqrt(np.log(_F(t + 1)) / (N + 1e-12))))
        r = _F(env.step(a)[1])
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q
