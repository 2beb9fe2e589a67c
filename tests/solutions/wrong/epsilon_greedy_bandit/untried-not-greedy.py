"""subtle: Arms never pulled are left out of the greedy choice."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q = np.zeros(k)
    N = np.zeros(k)
    for episode in range(n_episodes):
        env.reset()
        action = epsilon_greedy(np.where(N > 0, Q, -np.inf), epsilon, rng)
        reward = env.step(action)[1]
        N[action] += 1
        Q[action] += (reward - Q[action]) / N[action]
    return Q
