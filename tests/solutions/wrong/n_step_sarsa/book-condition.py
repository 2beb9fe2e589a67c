"""common: The book's test tau + n < T is copied, so truncation does not bootstrap."""
import numpy as np


def greedy(row, rng):
    return max(range(len(row)), key=lambda a: (row[a], a))


def pick(row, eps, rng):
    p = np.full(len(row), eps / len(row))
    p[greedy(row, rng)] += 1 - eps
    return int(np.random.choice(len(row), p=p))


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
                if tau + n < T:
                    G += gamma**(end - tau) * Q[S[end]][A[end]]
                Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
            if tau >= T - 1:
                break
            t += 1
    return Q
