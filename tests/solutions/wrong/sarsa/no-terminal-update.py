"""common: The step that terminates the episode is never learned from."""

from collections import defaultdict
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(np.argmax(q))


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: [0.0] * env.action_space.n)
    for ep in range(n_episodes):
        state, _ = env.reset()
        action = pick(Q[state], epsilon, rng)
        while True:
            nxt, reward, terminated, truncated, _ = env.step(action)
            if terminated:
                break
            nxt_action = pick(Q[nxt], epsilon, rng)
            Q[state][action] += alpha * (reward + gamma * Q[nxt][nxt_action] - Q[state][action])
            if truncated:
                break
            state, action = nxt, nxt_action
    return dict(Q)
