"""common: The target uses the best next value, as in Q-learning."""

import random
from collections import defaultdict


def pick(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    best = max(q)
    return random.choice([i for i, v in enumerate(q) if v == best])


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: [0.0] * env.action_space.n)
    for ep in range(n_episodes):
        state, _ = env.reset()
        action = pick(Q[state], epsilon, rng)
        while True:
            nxt, reward, terminated, truncated, _ = env.step(action)
            if terminated:
                Q[state][action] += alpha * (reward - Q[state][action])
                break
            nxt_action = pick(Q[nxt], epsilon, rng)
            Q[state][action] += alpha * (reward + gamma * max(Q[nxt]) - Q[state][action])
            if truncated:
                break
            state, action = nxt, nxt_action
    return dict(Q)
