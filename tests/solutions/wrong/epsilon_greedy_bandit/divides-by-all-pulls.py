"""common: The mean's step size uses the number of all pulls, not the arm's own."""

import numpy as np


_F = np.float32


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q, N = np.zeros(k, _F), np.zeros(k, _F)
    explore = rng.random(n_episodes) < epsilon
    arms = rng.integers(k, size=n_episodes)
    for t in range(n_episodes):
        env.reset()
        a = int(arms[t] if explore[t] else Q.argmax())
        r = _F(env.step(a)[1])
        N[a] += 1
        Q[a] += (r - Q[a]) / (t + 1)
    return Q
