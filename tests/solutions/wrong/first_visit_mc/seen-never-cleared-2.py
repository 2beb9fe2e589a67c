"""common: The seen set is shared by all episodes."""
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


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = np.zeros(env.observation_space.n)
    N = np.zeros(env.observation_space.n)
    seen = set()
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
        for t, s in enumerate(states):
            if s not in seen:
                seen.add(s)
                N[s] += 1
                V[s] += (G[t] - V[s]) / N[s]
    return V
