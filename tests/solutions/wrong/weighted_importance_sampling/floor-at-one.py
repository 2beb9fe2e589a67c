"""subtle: The denominator is guarded with max(weights, 1), which is wrong while the sum is below 1."""
import random
import numpy as np


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def draw(p, rng):
    return random.choices(range(len(p)), weights=list(p))[0]


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates = np.zeros(n_episodes)
    total = weights = 0.0
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = draw(behavior[state], rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        G = returns_of(rewards, gamma)[0]
        rho = 1.0
        for s, a in zip(states, actions):
            rho *= target[s, a] / behavior[s, a]
        total += rho * G
        weights += rho
        if weights != 0:
            estimates[episode] = total / max(weights, 1)
    return estimates
