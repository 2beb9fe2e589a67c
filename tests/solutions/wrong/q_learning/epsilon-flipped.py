"""common: It explores with chance 1 - epsilon."""
import numpy as np


def greedy(row, rng):
    return int(np.argmax(row))


def pick(row, eps, rng):
    p = np.full(len(row), eps / len(row))
    p[greedy(row, rng)] += 1 - eps
    return int(np.random.choice(len(row), p=p))


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = pick(Q[s], 1 - epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            best = 0.0 if terminated else max(Q[s2])
            Q[s][a] += alpha * (r + gamma * best - Q[s][a])
            if terminated or truncated:
                break
            s = s2
    return Q
