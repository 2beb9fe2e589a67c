"""subtle: The first action is only drawn in the first episode, and later ones inherit the last draw."""
import numpy as np


def greedy(row, rng):
    return int(np.argmax(row))


def pick(row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(row)))
    return greedy(row, rng)


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        if ep == 0:
            a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = pick(Q[s2], epsilon, rng)
            target = r if terminated else r + gamma * Q[s2][a2]
            Q[s][a] += alpha * (target - Q[s][a])
            s, a = s2, a2
    return Q
