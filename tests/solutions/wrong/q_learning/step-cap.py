"""subtle: Episodes are cut off after 500 steps."""

import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(np.argmax(q))


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = {}
    actions = range(env.action_space.n)
    for ep in range(n_episodes):
        state, _ = env.reset()
        for step in range(500):
            action = pick([Q.get((state, b), 0.0) for b in actions], epsilon, rng)
            nxt, reward, terminated, truncated, _ = env.step(action)
            best = max(Q.get((nxt, b), 0.0) for b in actions)
            if terminated:
                best = 0.0
            old = Q.get((state, action), 0.0)
            Q[state, action] = old + alpha * (reward + gamma * best - old)
            if terminated or truncated:
                break
            state = nxt
    return Q
