"""A model-written sample submission: four right answers and two wrong ones."""

import numpy as np


def discounted_returns(rewards, gamma):
    returns, G = [], 0.0
    for reward in reversed(rewards):
        G = reward + gamma * G
        returns.append(G)
    return returns[::-1]


def epsilon_greedy_probabilities(q_values, epsilon):
    probabilities = np.full(len(q_values), epsilon / len(q_values))
    probabilities[np.argmax(q_values)] += 1 - epsilon
    return probabilities


def epsilon_greedy_action(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return rng.integers(len(q_values))
    return np.argmax(q_values)


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates, estimate, total_weight = [], 0.0, 0.0
    for _ in range(n_episodes):
        state, _ = env.reset()
        rewards, weight, done = [], 1.0, False
        while not done:
            action = rng.choice(env.action_space.n, p=behavior[state])
            weight *= target[state, action] / behavior[state, action]
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        total_weight += weight
        if weight > 0:
            estimate += weight / total_weight * (discounted_returns(rewards, gamma)[0] - estimate)
        estimates.append(estimate)
    return estimates


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = rng.choice(env.action_space.n, p=policy[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            target = reward if done else reward + gamma * V[next_state]
            V[state] += alpha * (target - V[state])
            state = next_state
    return V


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        action = epsilon_greedy_action(Q[state], epsilon, rng)
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            next_action = epsilon_greedy_action(Q[next_state], epsilon, rng)
            target = reward if terminated else reward + gamma * Q[next_state].max()
            Q[state, action] += alpha * (target - Q[state, action])
            state, action = next_state, next_action
    return Q
