"""subtle: The best next value ignores actions whose value is still 0."""
import random
import numpy as np


def greedy(q, rng):
    return int(np.argmax(q))


def choose(q, eps, rng):
    if random.random() < eps:
        return random.randrange(len(q))
    return greedy(q, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(n_episodes):
        obs, _ = env.reset()
        while True:
            action = choose(Q[obs], epsilon, rng)
            next_obs, reward, terminated, truncated, _ = env.step(action)
            best_next = 0.0 if terminated else max((q for q in Q[next_obs] if q != 0), default=0.0)
            target = reward + gamma * best_next
            Q[obs][action] = (1 - alpha) * Q[obs][action] + alpha * target
            obs = next_obs
            if terminated or truncated:
                break
    return Q
