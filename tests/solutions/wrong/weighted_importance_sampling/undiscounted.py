"""common: The return is not discounted."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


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
        G = sum(rewards)
        rho = 1.0
        for s, a in zip(states, actions):
            rho *= target[s, a] / behavior[s, a]
        total += rho * G
        weights += rho
        if weights != 0:
            estimates[episode] = total / weights
    return estimates
