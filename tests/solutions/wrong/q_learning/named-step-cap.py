"""subtle: Episodes are cut off after 5000 steps, by a named constant."""
import numpy as np

MAX_STEPS = 5000


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        s, _ = env.reset()
        for _ in range(MAX_STEPS):
            a = rng.integers(Q.shape[1]) if rng.random() < epsilon else Q[s].argmax()
            s2, r, terminated, truncated, _ = env.step(int(a))
            Q[s, a] += alpha * (r + (0 if terminated else gamma * Q[s2].max()) - Q[s, a])
            s = s2
            if terminated or truncated:
                break
    return Q
