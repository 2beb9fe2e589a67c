"""common: The estimate is an elementwise product instead of a dot product."""
import random
import numpy as np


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


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    w = np.zeros(features.shape[1])
    for episode in range(n_episodes):
        steps = rollout(env, lambda state: policy[state], rng)
        G = returns_of(steps, gamma)
        for t, (state, action, reward) in enumerate(steps):
            x = features[state]
            w += alpha * (G[t] - x * w) * x
    return w
