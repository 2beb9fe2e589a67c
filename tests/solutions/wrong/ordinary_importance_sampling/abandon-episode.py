"""subtle: An episode is abandoned once its ratio is 0 instead of being played to its end."""
import numpy as np


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates = []
    total, count = 0.0, 0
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
            done = terminated or truncated or target[states[-1], action] == 0
        G = returns_of(rewards, gamma)[0]
        rho = 1.0
        for s, a in zip(states, actions):
            rho *= target[s, a] / behavior[s, a]
        total += rho * G
        count += 1
        estimates.append(total / count if count else 0.0)
    return np.array(estimates)
