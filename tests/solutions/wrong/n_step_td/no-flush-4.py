"""common: The last n - 1 visits are never updated."""

import numpy as np


def pick(probs, rng):
    return int(rng.choice(len(probs), p=probs))


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        states, rewards = [env.reset()[0]], []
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
                    G += gamma ** (end - tau) * V[states[end]]
                V[states[tau]] += alpha * (G - V[states[tau]])
            if t == T - 1:
                break
            t += 1
    return V
