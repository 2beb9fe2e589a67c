"""common: Episodes with a ratio of 0 are not counted."""

import numpy as np


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    samples, estimates = [], []
    for _ in range(n_episodes):
        state, _ = env.reset()
        G, rho, discount, done = 0.0, 1.0, 1.0, False
        while not done:
            action = np.random.choice(env.action_space.n, p=behavior[state])
            rho *= target[state][action] / behavior[state][action]
            state, reward, terminated, truncated, _ = env.step(action)
            G += discount * reward
            discount *= gamma
            done = terminated or truncated
        if rho > 0:
            samples.append(rho * G)
        estimates.append(sum(samples) / max(1, len(samples)))
    return estimates
