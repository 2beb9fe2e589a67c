"""common: It bootstraps from the terminal observation."""
from collections import defaultdict
import numpy as np


def greedy(q, rng):
    return int(np.argmax(q))


def choose(q, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(q)))
    return greedy(q, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))

    def learn(window, tail):
        G = tail
        for _, _, r in reversed(window):
            G = r + gamma * G
        s, a, _ = window.pop(0)
        Q[s][a] += alpha * (G - Q[s][a])

    for episode in range(n_episodes):
        window = []
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            window.append((s, a, r))
            s, a = s2, choose(Q[s2], epsilon, rng)
            if len(window) == n:
                learn(window, Q[s][a])
        while window:
            learn(window, Q[s][a])
    return Q
