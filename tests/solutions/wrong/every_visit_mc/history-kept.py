"""common: The episode lists are never cleared, so returns run on into later episodes."""
import random
from collections import defaultdict
import numpy as np


def returns_of(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


def draw(p, rng):
    return random.choices(range(len(p)), weights=list(p))[0]


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    returns = defaultdict(list)
    states, actions, rewards = [], [], []
    for episode in range(n_episodes):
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
    V = [0.0] * env.observation_space.n
    for s, gs in returns.items():
        V[s] = sum(gs) / len(gs)
    return V
