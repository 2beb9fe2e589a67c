"""common: The target uses the best next value, as in Q-learning."""
import random
import numpy as np


def greedy(q, rng):
    return max(range(len(q)), key=lambda a: (q[a], a))


def choose(q, eps, rng):
    if random.random() < eps:
        return random.randrange(len(q))
    return greedy(q, rng)


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = choose(Q[s2], epsilon, rng)
            future = 0.0 if terminated else max(Q[s2])
            Q[s][a] += alpha * (r + gamma * future - Q[s][a])
            s, a = s2, a2
    return Q
