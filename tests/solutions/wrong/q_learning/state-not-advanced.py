"""common: The current state is never advanced."""

import numpy as np


def pick(q, epsilon, rng):
    q = np.asarray(q)
    best = q == q.max()
    p = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(np.random.choice(len(q), p=p))


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            target = r if terminated else r + gamma * np.max(Q[s2])
            Q[s, a] += alpha * (target - Q[s, a])
    return Q
