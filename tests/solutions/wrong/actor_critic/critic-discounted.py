"""common: The critic's update also has gamma**t."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    w = np.zeros(features.shape[1])
    for episode in range(n_episodes):
        state, _ = env.reset()
        I = 1.0
        done = False
        while not done:
            x = features[state]
            pi = softmax(x @ theta)
            action = draw(pi, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            v2 = 0.0 if terminated else features[next_state] @ w
            delta = reward + gamma * v2 - x @ w
            w += alpha_w * I * delta * x
            theta += alpha_theta * I * delta * np.outer(x, np.eye(len(pi))[action] - pi)
            I *= gamma
            state = next_state
    return theta, w
