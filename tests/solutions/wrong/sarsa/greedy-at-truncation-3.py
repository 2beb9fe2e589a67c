"""subtle: At truncation the target action is greedy rather than drawn."""
import random
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    top = max(row)
    return random.choice([a for a, q in enumerate(row) if q == top])


def pick(row, eps, rng):
    p = np.full(len(row), eps / len(row))
    p[greedy(row, rng)] += 1 - eps
    return int(np.random.choice(len(row), p=p))


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = greedy(Q[s2], rng) if done else pick(Q[s2], epsilon, rng)
            target = r if terminated else r + gamma * Q[s2][a2]
            Q[s][a] += alpha * (target - Q[s][a])
            s, a = s2, a2
    return Q
