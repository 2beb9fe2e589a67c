"""common: Truncation is treated as termination."""
import random
import numpy as np


def greedy(q, rng):
    top = max(q)
    return random.choice([a for a in range(len(q)) if q[a] == top])


def choose(q, eps, rng):
    p = np.full(len(q), eps / len(q))
    p[greedy(q, rng)] += 1 - eps
    return int(np.random.choice(len(q), p=p))


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = choose(Q[s2], epsilon, rng)
            future = 0.0 if done else Q[s2][a2]
            Q[s][a] += alpha * (r + gamma * future - Q[s][a])
            s, a = s2, a2
    return Q
