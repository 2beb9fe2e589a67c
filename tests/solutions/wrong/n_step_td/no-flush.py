"""common: The last n - 1 visits of an episode are never updated."""

import numpy as np


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    def update(window, tail):
        G = tail
        for _, r in reversed(window):
            G = r + gamma * G
        s = window.pop(0)[0]
        V[s] += alpha * (G - V[s])
    for _ in range(n_episodes):
        window = []
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = np.random.choice(len(policy[s]), p=policy[s])
            s2, r, terminated, truncated, _ = env.step(a)
            window.append((s, r))
            s = s2
            if len(window) == n:
                update(window, 0.0 if terminated else V[s])
    return V
