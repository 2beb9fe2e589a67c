"""common: The chances come from the current state rather than the next."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    k = env.action_space.n
    Q = np.zeros((env.observation_space.n, k))
    for episode in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            p = np.full(k, epsilon / k)
            p[np.argmax(Q[state])] += 1 - epsilon
            future = 0.0 if terminated else p @ Q[next_state]
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state = next_state
    return Q
