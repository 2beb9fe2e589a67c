"""common: The action used in the target is thrown away and another is drawn to be taken."""

import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(np.argmax(q))


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = pick(Q[s2], epsilon, rng)
            target = r + gamma * Q[s2, a2] * (not terminated)
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, pick(Q[s2], epsilon, rng)
    return Q
