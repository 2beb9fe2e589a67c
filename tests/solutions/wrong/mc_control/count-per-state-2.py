"""common: The mean divides by the visits to the state rather than the pair."""
import random
import numpy as np


def returns_of(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


def greedy(q, rng):
    top = max(q)
    return random.choice([a for a in range(len(q)) if q[a] == top])


def choose(q, eps, rng):
    if random.random() < eps:
        return random.randrange(len(q))
    return greedy(q, rng)


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    N = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = choose(Q[state], epsilon, rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        G = returns_of(rewards, gamma)
        pairs = list(zip(states, actions))
        for t, (s, a) in enumerate(pairs):
            if pairs.index((s, a)) == t:
                N[s][a] += 1
                Q[s][a] += (G[t] - Q[s][a]) / sum(N[s])
    return Q
