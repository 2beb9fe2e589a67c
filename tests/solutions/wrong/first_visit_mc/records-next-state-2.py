"""common: The state after the step is recorded instead of the one before."""
import numpy as np


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = np.zeros(env.observation_space.n)
    N = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = draw(policy[state], rng)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            states.append(state)
            rewards.append(reward)
            done = terminated or truncated
        G = returns_of(rewards, gamma)
        seen = set()
        for t, s in enumerate(states):
            if s not in seen:
                seen.add(s)
                N[s] += 1
                V[s] += (G[t] - V[s]) / N[s]
    return V
