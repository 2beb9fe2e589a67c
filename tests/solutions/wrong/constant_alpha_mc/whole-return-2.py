"""common: Every visit moves to the return of the whole episode."""

import numpy as np


def pick(probs, rng):
    return int(rng.choice(len(probs), p=probs))


def play(env, act):
    states, actions, rewards = [], [], []
    s, _ = env.reset()
    while True:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        states.append(s)
        actions.append(a)
        rewards.append(r)
        s = s2
        if terminated or truncated:
            break
    return states, actions, rewards


def returns_of(rewards, gamma):
    out = [0.0] * len(rewards)
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = rewards[t] + gamma * g
        out[t] = g
    return out


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        states, actions, rewards = play(env, lambda s: pick(policy[s], rng))
        G = returns_of(rewards, gamma)
        for t, s in enumerate(states):
            V[s] += alpha * (G[0] - V[s])
    return V
