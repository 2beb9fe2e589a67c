"""common: The set of seen pairs is kept across episodes."""

import random
from collections import defaultdict
import numpy as np


def greedy(q, rng):
    top = max(q)
    return random.choice([i for i in range(len(q)) if q[i] == top])


def choose(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    return greedy(q, rng)


def play(env, act):
    states, actions, rewards = [], [], []
    s, _ = env.reset()
    while True:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        states.append(s)
        actions.append(a)
        rewards.append(r)
        s = s2
        if terminated or truncated:
            break
    return states, actions, rewards


def returns_of(rewards, gamma):
    out = [0.0] * len(rewards)
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = rewards[t] + gamma * g
        out[t] = g
    return out


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: np.zeros(env.action_space.n))
    seen = set()
    for episode in range(n_episodes):
        states, actions, rewards = play(env, lambda s: choose(Q[s], epsilon, rng))
        G = returns_of(rewards, gamma)
        for t, (s, a) in enumerate(zip(states, actions)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s][a] += 1
                Q[s][a] += (G[t] - Q[s][a]) / N[s][a]
    return Q
