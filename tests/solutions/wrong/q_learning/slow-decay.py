"""subtle: Epsilon shrinks by 0.1% after each episode."""

import random
from collections import defaultdict
import numpy as np


def greedy(q, rng):
    top = max(q)
    return random.choice([i for i in range(len(q)) if q[i] == top])


def choose(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    return greedy(q, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for episode in range(n_episodes):
        state, info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = choose(Q[state], epsilon, rng)
            nxt, reward, terminated, truncated, info = env.step(action)
            best = max(Q[nxt]) * (not terminated)
            Q[state][action] = (1 - alpha) * Q[state][action] + alpha * (reward + gamma * best)
            state = nxt
        epsilon *= 0.999
    return Q
