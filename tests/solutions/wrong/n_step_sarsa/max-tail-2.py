"""common: The tail is the best next value."""
import numpy as np


def greedy(row, rng):
    return max(range(len(row)), key=lambda a: (row[a], a))


def pick(row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(row)))
    return greedy(row, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for ep in range(n_episodes):
        s, _ = env.reset()
        S, A, R = [s], [pick(Q[s], epsilon, rng)], []
        T, t = float("inf"), 0
        while True:
            if t < T:
                s, r, terminated, truncated, _ = env.step(A[t])
                S.append(s)
                R.append(r)
                A.append(pick(Q[s], epsilon, rng))
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = sum(gamma**(i - tau) * R[i] for i in range(tau, end))
                if end < T or not terminated:
                    G += gamma**(end - tau) * max(Q[S[end]])
                Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
            if tau >= T - 1:
                break
            t += 1
    return Q
