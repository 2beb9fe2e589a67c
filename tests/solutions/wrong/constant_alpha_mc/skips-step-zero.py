"""common: The backward loop stops before the first visit of the episode."""
from collections import defaultdict
import numpy as np


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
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
        G = 0.0
        for t in range(len(states) - 1, 0, -1):
            G = rewards[t] + gamma * G
            s = states[t]
            V[s] += alpha * (G - V[s])
    return V
