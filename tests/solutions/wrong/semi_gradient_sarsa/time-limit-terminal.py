"""common: The time limit is treated as termination."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = np.zeros((n_tiles, env.action_space.n))
    for episode in range(n_episodes):
        active = list(tiles(env.reset()[0]))
        action = epsilon_greedy(w[active].sum(axis=0), epsilon, rng)
        done = False
        while not done:
            obs, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            following = list(tiles(obs))
            q2 = w[following].sum(axis=0)
            next_action = epsilon_greedy(q2, epsilon, rng)
            goal = reward if done else reward + gamma * q2[next_action]
            w[active, action] += alpha * (goal - w[active, action].sum())
            active, action = following, next_action
    return w
