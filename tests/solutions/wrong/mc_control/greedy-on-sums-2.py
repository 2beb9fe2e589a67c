"""subtle: Actions are greedy in the sum of returns instead of their mean."""
import random
from collections import defaultdict
import numpy as np


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def greedy(q, rng):
    top = max(q)
    return random.choice([a for a in range(len(q)) if q[a] == top])


def choose(q, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(q)))
    return greedy(q, rng)


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: np.zeros(env.action_space.n))
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = choose(np.multiply(Q[state], N[state]), epsilon, rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        G = returns_of(rewards, gamma)
        pairs = list(zip(states, actions))
        for t, (s, a) in enumerate(pairs):
            if pairs.index((s, a)) == t:
                N[s][a] += 1
                Q[s][a] += (G[t] - Q[s][a]) / N[s][a]
    return Q
