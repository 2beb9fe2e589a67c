"""common: It bootstraps from the observation that comes with terminated."""

import random
from collections import defaultdict


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        state, info = env.reset()
        while True:
            action = random.choices(range(len(policy[state])), policy[state])[0]
            nxt, reward, terminated, truncated, info = env.step(action)
            future = V[nxt]
            V[state] += alpha * (reward + gamma * future - V[state])
            if terminated or truncated:
                break
            state = nxt
    return dict(V)
