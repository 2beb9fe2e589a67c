"""common: The target uses the other table's maximum."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q1 = np.zeros((env.observation_space.n, env.action_space.n))
    Q2 = Q1.copy()
    for episode in range(n_episodes):
        state, _ = env.reset()
        while True:
            action = epsilon_greedy(Q1[state] + Q2[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            heads = rng.random() < 0.5
            mine, other = (Q1, Q2) if heads else (Q2, Q1)
            future = 0.0 if terminated else other[next_state].max()
            mine[state, action] += alpha * (reward + gamma * future - mine[state, action])
            if terminated or truncated:
                break
            state = next_state
    return Q1, Q2
