"""subtle: When both flags are set it bootstraps."""
import numpy as np


def greedy(q, rng):
    return max(range(len(q)), key=lambda a: (q[a], a))


def choose(q, eps, rng):
    p = np.full(len(q), eps / len(q))
    p[greedy(q, rng)] += 1 - eps
    return int(np.random.choice(len(q), p=p))


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(n_episodes):
        obs, _ = env.reset()
        while True:
            action = choose(Q[obs], epsilon, rng)
            next_obs, reward, terminated, truncated, _ = env.step(action)
            best_next = 0.0 if terminated and not truncated else np.max(Q[next_obs])
            target = reward + gamma * best_next
            Q[obs][action] = (1 - alpha) * Q[obs][action] + alpha * target
            obs = next_obs
            if terminated or truncated:
                break
    return Q
