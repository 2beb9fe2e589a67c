"""common: The action in the target is thrown away and another is drawn to be taken."""
import numpy as np


def greedy(row, rng):
    return max(range(len(row)), key=lambda a: (row[a], a))


def pick(row, eps, rng):
    p = np.full(len(row), eps / len(row))
    p[greedy(row, rng)] += 1 - eps
    return int(np.random.choice(len(row), p=p))


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for ep in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = pick(Q[s2], epsilon, rng)
            target = r if terminated else r + gamma * Q[s2][a2]
            Q[s][a] += alpha * (target - Q[s][a])
            s = s2
            a = pick(Q[s], epsilon, rng)
    return Q
