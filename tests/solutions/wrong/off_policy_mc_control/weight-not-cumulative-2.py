"""subtle: The weight covers only the next step, not all later ones."""

import random
from collections import defaultdict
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


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    C = defaultdict(float)
    for _ in range(n_episodes):
        states, actions, rewards = play(env, lambda s: pick(behavior[s], rng))
        G, W = 0.0, 1.0
        for s, a, r in reversed(list(zip(states, actions, rewards))):
            G = gamma * G + r
            C[s, a] += W
            Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if a != np.argmax(Q[s]):
                break
            W = 1.0 / behavior[s, a]
    return Q
