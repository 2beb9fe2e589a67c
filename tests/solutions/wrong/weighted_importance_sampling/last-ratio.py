"""common: The ratio is overwritten at each step, so only the last step counts."""
import numpy as np


def returns_of(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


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
        G = returns_of(rewards, gamma)[0]
        rho = 1.0
        for s, a in zip(states, actions):
            rho = target[s, a] / behavior[s, a]
        total += rho * G
        weights += rho
        if weights != 0:
            estimates[episode] = total / weights
    return estimates
