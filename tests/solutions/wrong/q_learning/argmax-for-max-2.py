"""common: The target uses the index of the best action rather than its value."""
import numpy as np


def greedy(row, rng):
    return max(range(len(row)), key=lambda a: (row[a], a))


def pick(row, eps, rng):
    p = np.full(len(row), eps / len(row))
    p[greedy(row, rng)] += 1 - eps
    return int(np.random.choice(len(row), p=p))


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            best = 0.0 if terminated else np.argmax(Q[s2])
            Q[s][a] += alpha * (r + gamma * best - Q[s][a])
            if terminated or truncated:
                break
            s = s2
    return Q
