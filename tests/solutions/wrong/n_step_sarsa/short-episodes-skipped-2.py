"""subtle: Episodes shorter than n teach nothing."""

import numpy as np


def greedy(q, rng):
    return max(range(len(q)), key=lambda i: (q[i], i))


def choose(q, epsilon, rng):
    if np.random.rand() < epsilon:
        return np.random.randint(len(q))
    return greedy(q, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]

    def update(window, s2, a2, terminated):
        G = 0.0 if terminated else Q[s2][a2]
        for _, _, r in reversed(window):
            G = r + gamma * G
        s, a, _ = window.pop(0)
        Q[s][a] += alpha * (G - Q[s][a])

    for episode in range(n_episodes):
        window = []
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        steps = 0
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            steps += 1
            window.append((s, a, r))
            a2 = choose(Q[s2], epsilon, rng)
            if len(window) == n:
                update(window, s2, a2, terminated)
            s, a = s2, a2
        full = len(window) == n - 1 and steps >= n
        while full and window:
            update(window, s, a, terminated)
    return Q
