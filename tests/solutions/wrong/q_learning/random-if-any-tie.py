"""subtle: It acts at random among all actions whenever the best value is tied, worse actions included."""
import numpy as np


def greedy(q, rng):
    return int(rng.choice(np.flatnonzero(np.asarray(q) == np.max(q))))


def choose(q, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(q)))
    return greedy(q, rng)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        obs, _ = env.reset()
        while True:
            action = choose(Q[obs], 1.0 if list(Q[obs]).count(max(Q[obs])) > 1 else epsilon, rng)
            next_obs, reward, terminated, truncated, _ = env.step(action)
            best_next = 0.0 if terminated else np.max(Q[next_obs])
            target = reward + gamma * best_next
            Q[obs][action] = (1 - alpha) * Q[obs][action] + alpha * target
            obs = next_obs
            if terminated or truncated:
                break
    return Q
