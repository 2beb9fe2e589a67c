"""common: Leaves out gamma**t."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def rollout(env, chances, rng):
    steps = []
    state, _ = env.reset()
    while True:
        action = draw(chances(state), rng)
        next_state, reward, terminated, truncated, _ = env.step(action)
        steps.append((state, action, reward))
        if terminated or truncated:
            return steps
        state = next_state


def returns_of(steps, gamma):
    out, g = [], 0.0
    for _, _, reward in reversed(steps):
        g = reward + gamma * g
        out.append(g)
    return out[::-1]


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    for episode in range(n_episodes):
        steps = rollout(env, lambda state: softmax(features[state] @ theta), rng)
        G = returns_of(steps, gamma)
        for t, (state, action, reward) in enumerate(steps):
            score = -softmax(features[state] @ theta)
            score[action] += 1
            theta += alpha * G[t] * np.outer(features[state], score)
    return theta
