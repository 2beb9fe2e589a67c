"""common: The return is credited to the state after the step."""

from collections import defaultdict
import numpy as np


def pick(probs, rng):
    u = np.random.rand()
    for i, p in enumerate(probs):
        u -= p
        if u < 0:
            return i
    return len(probs) - 1


def play(env, act):
    states, actions, rewards = [], [], []
    s, _ = env.reset()
    while True:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        states.append(s2)
        actions.append(a)
        rewards.append(r)
        s = s2
        if terminated or truncated:
            break
    return states, actions, rewards


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = [0.0] * env.observation_space.n
    N = defaultdict(int)
    for _ in range(n_episodes):
        states, actions, rewards = play(env, lambda s: pick(policy[s], rng))
        G = 0.0
        for t in reversed(range(len(states))):
            s = states[t]
            G = rewards[t] + gamma * G
            if s not in states[:t]:
                N[s] += 1
                V[s] += (G - V[s]) / N[s]
    return V
