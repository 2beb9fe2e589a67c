"""subtle: The coin is tossed once an episode."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q1 = np.zeros((env.observation_space.n, env.action_space.n))
    Q2 = Q1.copy()
    for episode in range(n_episodes):
        state, _ = env.reset()
        heads = rng.random() < 0.5
        while True:
            action = epsilon_greedy(Q1[state] + Q2[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            mine, other = (Q1, Q2) if heads else (Q2, Q1)
            future = 0.0 if terminated else other[next_state, np.argmax(mine[next_state])]
            mine[state, action] += alpha * (reward + gamma * future - mine[state, action])
            if terminated or truncated:
                break
            state = next_state
    return Q1, Q2
