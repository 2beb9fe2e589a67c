"""common: The generator is given a fixed seed inside the function."""
import numpy as np


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    rng = np.random.default_rng(0)
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        obs, _ = env.reset()
        while True:
            action = int(rng.integers(env.action_space.n)) if rng.random() < epsilon else int(np.argmax(Q[obs]))
            next_obs, reward, terminated, truncated, _ = env.step(action)
            best_next = 0.0 if terminated else np.max(Q[next_obs])
            target = reward + gamma * best_next
            Q[obs][action] = (1 - alpha) * Q[obs][action] + alpha * target
            obs = next_obs
            if terminated or truncated:
                break
    return Q
