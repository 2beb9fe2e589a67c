"""subtle: The maximum covers only the actions tried so far, ignoring the 0 of the others."""

import numpy as np


def pick(q, epsilon, rng):
    q = np.asarray(q)
    best = q == q.max()
    p = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(np.random.choice(len(q), p=p))


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = {}
    actions = range(env.action_space.n)
    for ep in range(n_episodes):
        state, _ = env.reset()
        while True:
            action = pick([Q.get((state, b), 0.0) for b in actions], epsilon, rng)
            nxt, reward, terminated, truncated, _ = env.step(action)
            best = max((Q[nxt, b] for b in actions if (nxt, b) in Q), default=0.0)
            if terminated:
                best = 0.0
            old = Q.get((state, action), 0.0)
            Q[state, action] = old + alpha * (reward + gamma * best - old)
            if terminated or truncated:
                break
            state = nxt
    return Q
