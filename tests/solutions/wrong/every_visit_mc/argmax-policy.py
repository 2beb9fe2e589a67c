"""common: It always takes the likeliest action instead of sampling the policy."""
from collections import defaultdict
import numpy as np


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    returns = defaultdict(list)
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = int(np.argmax(policy[state]))
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        for s, g in zip(states, returns_of(rewards, gamma)):
            returns[s].append(g)
    V = np.zeros(env.observation_space.n)
    for s, gs in returns.items():
        V[s] = sum(gs) / len(gs)
    return V
