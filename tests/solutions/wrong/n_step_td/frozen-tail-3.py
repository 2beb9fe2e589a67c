"""subtle: After truncation the value of the last observation is read once and not from the table as it changes."""
from collections import defaultdict
import numpy as np


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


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
                    last = V[state]
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = sum(gamma ** (i - tau) * R[i] for i in range(tau, end))
                if end < T or not terminated:
                    G += gamma ** (end - tau) * (last if end == T else V[S[end]])
                V[S[tau]] += alpha * (G - V[S[tau]])
            if tau == T - 1:
                break
            t += 1
    return V
