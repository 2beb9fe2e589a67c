"""subtle: Exploration leaves out the greedy action."""
import random
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    top = max(row)
    return random.choice([a for a, q in enumerate(row) if q == top])


def choose(row, eps, rng):
    best = greedy(row, rng)
    others = [a for a in range(len(row)) if a != best]
    if others and rng.random() < eps:
        return int(rng.choice(others))
    return best


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = choose(Q[s2], epsilon, rng)
            target = r if terminated else r + gamma * Q[s2][a2]
            Q[s][a] += alpha * (target - Q[s][a])
            s, a = s2, a2
    return Q
