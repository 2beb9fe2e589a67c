"""common: Every state gets the return of the whole episode."""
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


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = defaultdict(float)
    N = defaultdict(float)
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
        G = returns_of(rewards, gamma)
        seen = set()
        for t, s in enumerate(states):
            if s not in seen:
                seen.add(s)
                N[s] += 1
                V[s] += (G[0] - V[s]) / N[s]
    return V
