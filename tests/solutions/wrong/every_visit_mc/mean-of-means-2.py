"""subtle: Returns are averaged within each episode and then across episodes."""
from collections import defaultdict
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
        here = defaultdict(list)
        for s, g in zip(states, returns_of(rewards, gamma)):
            here[s].append(g)
        for s in here:
            returns[s].append(np.mean(here[s]))
    V = np.zeros(env.observation_space.n)
    for s, gs in returns.items():
        V[s] = sum(gs) / len(gs)
    return V
