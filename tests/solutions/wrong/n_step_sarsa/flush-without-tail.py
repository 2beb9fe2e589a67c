"""subtle: After truncation only the full-length return bootstraps and the shorter ones do not."""

from collections import deque
import numpy as np


def pick(q, epsilon, rng):
    q = np.asarray(q)
    best = q == q.max()
    p = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(np.random.choice(len(q), p=p))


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
            update(window, 0.0)
    return Q
