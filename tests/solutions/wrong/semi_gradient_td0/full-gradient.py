"""common: Differentiates through the target too."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    w = np.zeros(features.shape[1])
    for episode in range(n_episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = draw(policy[state], rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            x, x2 = features[state], features[next_state]
            v2 = 0.0 if terminated else x2 @ w
            w = w + alpha * (reward + gamma * v2 - x @ w) * (x - gamma * x2 * (not terminated))
            state = next_state
    return w
