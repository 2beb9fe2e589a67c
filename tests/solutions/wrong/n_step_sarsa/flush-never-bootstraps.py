"""subtle: The shortened returns after truncation have no tail."""

import numpy as np


def greedy(q, rng):
    return int(np.argmax(q))


def choose(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return greedy(q, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))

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
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            window.append((s, a, r))
            a2 = choose(Q[s2], epsilon, rng)
            if len(window) == n:
                update(window, s2, a2, terminated)
            s, a = s2, a2
        while window:
            update(window, s, a, True)
    return Q
