"""common: The window is never emptied at the end of an episode, so returns run on into the next one."""

import random
from collections import deque


def pick(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    best = max(q)
    return random.choice([i for i, v in enumerate(q) if v == best])


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    def update(window, tail):
        G = sum(gamma ** i * step[2] for i, step in enumerate(window))
        G += gamma ** len(window) * tail
        s, a, _ = window.popleft()
        Q[s][a] += alpha * (G - Q[s][a])
    window = deque()
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        terminated = truncated = False
        while not (terminated or truncated):
            s2, r, terminated, truncated, _ = env.step(a)
            window.append((s, a, r))
            s, a = s2, pick(Q[s2], epsilon, rng)
            if len(window) == n:
                update(window, 0.0 if terminated else Q[s][a])
    return Q
