"""common: The sum of rewards leaves out the last one."""

import random
import numpy as np


def pick(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    best = max(q)
    return random.choice([i for i, v in enumerate(q) if v == best])


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        S = [env.reset()[0]]
        A = [pick(Q[S[0]], epsilon, rng)]
        R = [0.0]
        T, t = float("inf"), 0
        while True:
            if t < T:
                s2, r, terminated, truncated, _ = env.step(A[t])
                S.append(s2)
                R.append(r)
                A.append(pick(Q[s2], epsilon, rng))
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = sum(gamma ** (i - tau - 1) * R[i] for i in range(tau + 1, end))
                if end < T or not terminated:
                    G += gamma ** (end - tau) * Q[S[end], A[end]]
                Q[S[tau], A[tau]] += alpha * (G - Q[S[tau], A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q
