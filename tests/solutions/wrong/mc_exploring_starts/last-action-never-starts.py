"""common: The random first action is never the last action."""
import numpy as np


def returns_of(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


def greedy(q, rng):
    return int(rng.choice(np.flatnonzero(np.asarray(q) == np.max(q))))


def mc_exploring_starts(env, n_episodes, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    N = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = greedy(Q[state], rng) if states else int(rng.integers(0, env.action_space.n - 1))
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
                Q[s][a] += (G[t] - Q[s][a]) / N[s][a]
    return Q
