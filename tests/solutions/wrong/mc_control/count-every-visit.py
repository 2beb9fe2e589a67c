"""subtle: The count grows on every visit although only first visits are averaged."""
import numpy as np


def returns_of(rewards, gamma):
    G = np.zeros(len(rewards) + 1)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


def greedy(q, rng):
    return max(range(len(q)), key=lambda a: (q[a], a))


def choose(q, eps, rng):
    p = np.full(len(q), eps / len(q))
    p[greedy(q, rng)] += 1 - eps
    return int(np.random.choice(len(q), p=p))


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
            N[s][a] += 1
            if pairs.index((s, a)) == t:
                Q[s][a] += (G[t] - Q[s][a]) / N[s][a]
    return Q
