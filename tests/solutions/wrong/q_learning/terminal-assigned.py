"""subtle: On termination the value is set to the reward with no step size."""
import numpy as np


def greedy(row, rng):
    return int(np.argmax(row))


def pick(row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(row)))
    return greedy(row, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            best = 0.0 if terminated else max(Q[s2])
            Q[s][a] += (1.0 if terminated else alpha) * (r + gamma * best - Q[s][a])
            if terminated or truncated:
                break
            s = s2
    return Q
