"""subtle: Episodes are cut off after 200 steps."""
import numpy as np


def greedy(q, rng):
    return int(rng.choice(np.flatnonzero(np.asarray(q) == np.max(q))))


def choose(q, eps, rng):
    p = np.full(len(q), eps / len(q))
    p[greedy(q, rng)] += 1 - eps
    return int(np.random.choice(len(q), p=p))


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        obs, _ = env.reset()
        for step in range(200):
            action = choose(Q[obs], epsilon, rng)
            next_obs, reward, terminated, truncated, _ = env.step(action)
            best_next = 0.0 if terminated else np.max(Q[next_obs])
            target = reward + gamma * best_next
            Q[obs][action] = (1 - alpha) * Q[obs][action] + alpha * target
            obs = next_obs
            if terminated or truncated:
                break
    return Q
