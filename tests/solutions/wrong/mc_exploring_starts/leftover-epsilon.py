"""subtle: Later actions are random 5% of the time."""

import numpy as np


def greedy(q, rng):
    return max(range(len(q)), key=lambda i: (q[i], i))


def returns_of(rewards, gamma):
    out = [0.0] * len(rewards)
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = rewards[t] + gamma * g
        out[t] = g
    return out


def mc_exploring_starts(env, n_episodes, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    N = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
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
            a = greedy(Q[s], rng) if rng.random() > 0.05 else int(rng.integers(env.action_space.n))
        G = returns_of(rewards, gamma)
        seen = set()
        for t, (s, a) in enumerate(zip(states, actions)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s][a] += 1
                Q[s][a] += (G[t] - Q[s][a]) / N[s][a]
    return Q
