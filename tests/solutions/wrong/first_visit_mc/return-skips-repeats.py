"""common: The return is accumulated only on first visits."""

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


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = np.zeros(env.observation_space.n)
    N = defaultdict(int)
    for _ in range(n_episodes):
        states, actions, rewards = play(env, lambda s: pick(policy[s], rng))
        G = 0.0
        for t in reversed(range(len(states))):
            s = states[t]
            if s not in states[:t]:
                G = rewards[t] + gamma * G
                N[s] += 1
                V[s] += (G - V[s]) / N[s]
    return V
