"""subtle: Epsilon shrinks by 0.01% after each episode."""
import numpy as np


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    eps = epsilon
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = rng.integers(Q.shape[1]) if rng.random() < eps else Q[s].argmax()
            s2, r, terminated, truncated, _ = env.step(int(a))
            Q[s, a] += alpha * (r + (0 if terminated else gamma * Q[s2].max()) - Q[s, a])
            s, done = s2, terminated or truncated
        eps *= 1 - 1e-4
    return Q
