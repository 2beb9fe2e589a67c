"""common: The return is accumulated forwards, discounting the early rewards most."""

import random
import numpy as np


def pick(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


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


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates = []
    num = den = 0.0
    for i in range(n_episodes):
        states, actions, rewards = play(env, lambda s: pick(behavior[s], rng))
        G = 0.0
        for r in rewards:
            G = gamma * G + r
        rho = 1.0
        for s, a in zip(states, actions):
            rho *= target[s, a] / behavior[s, a]
        num += rho * G
        den += 1
        estimates.append(num / den if den > 0 else 0.0)
    return np.array(estimates)
