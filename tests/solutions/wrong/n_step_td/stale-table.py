"""subtle: Tail values come from the table as it stood when the episode began."""

import random
from collections import defaultdict
import numpy as np


def pick(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for episode in range(n_episodes):
        states, rewards = [env.reset()[0]], []
        old = V.copy()
        T, t = float("inf"), 0
        while True:
            if t < T:
                s2, r, terminated, truncated, _ = env.step(pick(policy[states[t]], rng))
                states.append(s2)
                rewards.append(r)
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = sum(gamma ** (i - tau) * rewards[i] for i in range(tau, end))
                if end < T or not terminated:
                    G += gamma ** (end - tau) * old[states[end]]
                V[states[tau]] += alpha * (G - V[states[tau]])
            if tau == T - 1:
                break
            t += 1
    return V
