"""common: Traces decay by lam alone."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        E = np.zeros(Q.shape)
        state, _ = env.reset()
        action = epsilon_greedy(Q[state], epsilon, rng)
        while True:
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_action = epsilon_greedy(Q[next_state], epsilon, rng)
            delta = reward - Q[state, action]
            if not terminated:
                delta += gamma * Q[next_state, next_action]
            E *= lam
            E[state, action] = 1
            Q += alpha * delta * E
            if terminated or truncated:
                break
            state, action = next_state, next_action
    return Q
