"""subtle: Episodes are cut off after 1000 steps."""
import random
import numpy as np


def returns_of(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


def draw(p, rng):
    return random.choices(range(len(p)), weights=list(p))[0]


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = [0.0] * env.observation_space.n
    N = [0.0] * env.observation_space.n
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done and len(states) < 1000:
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
                V[s] += (G[t] - V[s]) / N[s]
    return V
