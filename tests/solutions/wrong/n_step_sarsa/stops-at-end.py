"""common: The loop stops with the episode, leaving the last visits without an update."""
import random
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    top = max(row)
    return random.choice([a for a, q in enumerate(row) if q == top])


def pick(row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(row)))
    return greedy(row, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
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
                    G += gamma**(end - tau) * Q[S[end]][A[end]]
                Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
            if t >= T - 1:
                break
            t += 1
    return Q
