"""subtle: After truncation a fresh action is drawn for each remaining update."""

from collections import deque
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(np.argmax(q))


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    def update(window, tail):
        G = sum(gamma ** i * step[2] for i, step in enumerate(window))
        G += gamma ** len(window) * tail
        s, a, _ = window.popleft()
        Q[s][a] += alpha * (G - Q[s][a])
    for _ in range(n_episodes):
        window = deque()
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        terminated = truncated = False
        while not (terminated or truncated):
            s2, r, terminated, truncated, _ = env.step(a)
            window.append((s, a, r))
            s, a = s2, pick(Q[s2], epsilon, rng)
            if len(window) == n:
                update(window, 0.0 if terminated else Q[s][a])
        while window:
            update(window, 0.0 if terminated else Q[s][pick(Q[s], epsilon, rng)])
    return Q
