"""common: The first visit of each episode is skipped by testing tau > 0."""
import random
from collections import defaultdict


def draw(p, rng):
    return random.choices(range(len(p)), weights=list(p))[0]


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for episode in range(n_episodes):
        state, _ = env.reset()
        S, R = [state], []
        T, t = float("inf"), 0
        while True:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(draw(policy[state], rng))
                S.append(state)
                R.append(reward)
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau > 0:
                end = min(tau + n, T)
                G = sum(gamma ** (i - tau) * R[i] for i in range(tau, end))
                if end < T or not terminated:
                    G += gamma ** (end - tau) * V[S[end]]
                V[S[tau]] += alpha * (G - V[S[tau]])
            if tau == T - 1:
                break
            t += 1
    return V
