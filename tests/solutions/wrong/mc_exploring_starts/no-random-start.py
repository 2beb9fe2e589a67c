"""common: The first action is greedy like the rest."""
import numpy as np


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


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
            action = greedy(Q[state], rng)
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
