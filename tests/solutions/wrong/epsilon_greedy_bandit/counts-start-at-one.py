"""common: Counts start at one, so the initial zero counts as a sample."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q = np.zeros(k)
    N = np.ones(k)
    for episode in range(n_episodes):
        env.reset()
        action = epsilon_greedy(Q, epsilon, rng)
        reward = env.step(action)[1]
        N[action] += 1
        Q[action] += (reward - Q[action]) / N[action]
    return Q
