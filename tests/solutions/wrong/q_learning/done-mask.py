"""common: Truncation is treated as termination."""

import random


def pick(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    best = max(q)
    return random.choice([i for i, v in enumerate(q) if v == best])


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = {}
    actions = range(env.action_space.n)
    for ep in range(n_episodes):
        state, _ = env.reset()
        while True:
            action = pick([Q.get((state, b), 0.0) for b in actions], epsilon, rng)
            nxt, reward, terminated, truncated, _ = env.step(action)
            best = max(Q.get((nxt, b), 0.0) for b in actions)
            if terminated or truncated:
                best = 0.0
            old = Q.get((state, action), 0.0)
            Q[state, action] = old + alpha * (reward + gamma * best - old)
            if terminated or truncated:
                break
            state = nxt
    return Q
