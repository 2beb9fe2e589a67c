"""subtle: The random first action is repeated whenever the start state comes again."""

import random
from collections import defaultdict
import numpy as np


def greedy(q, rng):
    top = max(q)
    return random.choice([i for i in range(len(q)) if q[i] == top])


def returns_of(rewards, gamma):
    out = [0.0] * len(rewards)
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = rewards[t] + gamma * g
        out[t] = g
    return out


def mc_exploring_starts(env, n_episodes, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: np.zeros(env.action_space.n))
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = int(rng.integers(env.action_space.n))
        states, actions, rewards = [], [], []
        done = False
        while not done:
            states.append(s)
            actions.append(a)
            s, r, terminated, truncated, _ = env.step(a)
            rewards.append(r)
            done = terminated or truncated
            a = actions[0] if s == states[0] else greedy(Q[s], rng)
        G = returns_of(rewards, gamma)
        seen = set()
        for t, (s, a) in enumerate(zip(states, actions)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s][a] += 1
                Q[s][a] += (G[t] - Q[s][a]) / N[s][a]
    return Q
