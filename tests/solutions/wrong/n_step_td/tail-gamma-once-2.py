"""common: The bootstrap value is discounted by gamma only once."""

import numpy as np


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        S, R = [env.reset()[0]], [0.0]
        T, t = float("inf"), 0
        while True:
            if t < T:
                a = rng.choice(env.action_space.n, p=policy[S[t]])
                s2, r, terminated, truncated, _ = env.step(a)
                S.append(s2)
                R.append(r)
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = sum(gamma ** (i - tau - 1) * R[i] for i in range(tau + 1, end + 1))
                if end < T or not terminated:
                    G += gamma * V[S[end]]
                V[S[tau]] += alpha * (G - V[S[tau]])
            if tau == T - 1:
                break
            t += 1
    return V
