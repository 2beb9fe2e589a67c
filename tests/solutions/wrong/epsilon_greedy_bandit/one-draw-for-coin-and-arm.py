"""subtle: One uniform number decides both whether to explore and which arm, so only low arms are explored."""

import numpy as np


_F = np.float32


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q, N = np.zeros(k, _F), np.zeros(k, _F)
    draws = rng.random(n_episodes)
    explore = draws < epsilon
    arms = (draws * k).astype(int)
    for t in range(n_episodes):
        env.reset()
        a = int(arms[t] if explore[t] else Q.argmax())
        r = _F(env.step(a)[1])
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q
