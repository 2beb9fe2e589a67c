"""common: The sum of returns is divided by the number of episodes instead of visits."""
from collections import defaultdict
import numpy as np


def returns_of(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    returns = defaultdict(list)
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = draw(policy[state], rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        for s, g in zip(states, returns_of(rewards, gamma)):
            returns[s].append(g)
    V = np.zeros(env.observation_space.n)
    for s, gs in returns.items():
        V[s] = sum(gs) / n_episodes
    return V
