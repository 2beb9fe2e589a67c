"""common: Gamma multiplies the difference of the values, not only the next one."""

import random
from collections import defaultdict


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        state, info = env.reset()
        while True:
            action = random.choices(range(len(policy[state])), policy[state])[0]
            nxt, reward, terminated, truncated, info = env.step(action)
            future = 0.0 if terminated else V[nxt]
            V[state] += alpha * (reward + gamma * (future - V[state]))
            if terminated or truncated:
                break
            state = nxt
    return dict(V)
