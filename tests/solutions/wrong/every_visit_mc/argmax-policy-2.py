"""common: Always takes the likeliest action of the policy."""

from collections import defaultdict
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


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    V = np.zeros(env.observation_space.n)
    seen = defaultdict(list)
    for _ in range(n_episodes):
        states, actions, rewards = play(env, lambda s: int(np.argmax(policy[s])))
        G = returns_of(rewards, gamma)
        for t, s in enumerate(states):
            seen[s].append(G[t])
    for s in seen:
        V[s] = sum(seen[s]) / len(seen[s])
    return V
