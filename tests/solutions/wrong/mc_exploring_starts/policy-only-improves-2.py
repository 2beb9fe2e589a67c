"""subtle: The stored greedy action is only replaced by the pair just updated, so it stays when its own value falls."""
from collections import defaultdict
import numpy as np


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def mc_exploring_starts(env, n_episodes, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: np.zeros(env.action_space.n))
    pi = [0] * env.observation_space.n
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = pi[state] if states else int(rng.integers(env.action_space.n))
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
                if Q[s][a] > Q[s][pi[s]]:
                    pi[s] = a
    return Q
