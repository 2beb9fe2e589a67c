"""common: Divides by the number of all pulls rather than those of the arm."""
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q = np.zeros(k)
    N = np.zeros(k)
    for ep in range(n_episodes):
        env.reset()
        a = pick(Q, epsilon, rng)
        r = env.step(a)[1]
        N[a] += 1
        Q[a] += (r - Q[a]) / (ep + 1)
    return Q
