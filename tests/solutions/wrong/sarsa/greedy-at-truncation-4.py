"""subtle: After truncation the target uses the greedy action instead of a drawn one."""
import random
from collections import defaultdict
import numpy as np


def greedy(q, rng):
    top = max(q)
    return random.choice([a for a in range(len(q)) if q[a] == top])


def choose(q, eps, rng):
    p = np.full(len(q), eps / len(q))
    p[greedy(q, rng)] += 1 - eps
    return int(np.random.choice(len(q), p=p))


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = greedy(Q[s2], rng) if done else choose(Q[s2], epsilon, rng)
            future = 0.0 if terminated else Q[s2][a2]
            Q[s][a] += alpha * (r + gamma * future - Q[s][a])
            s, a = s2, a2
    return Q
