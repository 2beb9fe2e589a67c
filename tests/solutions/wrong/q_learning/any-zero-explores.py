"""subtle: It acts at random whenever some action value is still 0, not only when all are."""

import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon or not np.all(q):
        return int(rng.integers(len(q)))
    return int(np.argmax(q))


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
            s = s2
    return Q
