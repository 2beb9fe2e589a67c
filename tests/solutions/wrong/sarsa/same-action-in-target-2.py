"""common: The target looks up the current action in the next state."""

from collections import defaultdict
import numpy as np


def pick(q, epsilon, rng):
    q = np.asarray(q)
    best = q == q.max()
    p = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(np.random.choice(len(q), p=p))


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
            Q[state][action] += alpha * (reward + gamma * Q[nxt][action] - Q[state][action])
            if truncated:
                break
            state, action = nxt, nxt_action
    return dict(Q)
