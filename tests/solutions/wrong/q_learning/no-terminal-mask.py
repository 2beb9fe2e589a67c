"""common: It bootstraps from the terminal observation."""
import random
import numpy as np


def greedy(row, rng):
    return int(np.argmax(row))


def pick(row, eps, rng):
    if random.random() < eps:
        return random.randrange(len(row))
    return greedy(row, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            best = max(Q[s2])
            Q[s][a] += alpha * (r + gamma * best - Q[s][a])
            if terminated or truncated:
                break
            s = s2
    return Q
