"""subtle: The first action of each episode never explores."""
import random
import numpy as np


def greedy(q, rng):
    return int(rng.choice(np.flatnonzero(np.asarray(q) == np.max(q))))


def choose(q, eps, rng):
    if random.random() < eps:
        return random.randrange(len(q))
    return greedy(q, rng)


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(n_episodes):
        s, _ = env.reset()
        a = greedy(Q[s], rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = choose(Q[s2], epsilon, rng)
            future = 0.0 if terminated else Q[s2][a2]
            Q[s][a] += alpha * (r + gamma * future - Q[s][a])
            s, a = s2, a2
    return Q
