"""subtle: Zeroes the terminal observation's row in the working feature table for good."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    features = np.array(features)
    w = np.zeros(features.shape[1])
    for episode in range(n_episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = draw(policy[state], rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            x, x2 = features[state].copy(), features[next_state]
            if terminated:
                x2[:] = 0
            v2 = x2 @ w
            w = w + alpha * (reward + gamma * v2 - x @ w) * x
            state = next_state
    return w
