"""common: Truncation is treated as termination."""

import math
import random


def _zeros(rows, columns):
    return [[0.0] * columns for _ in range(rows)]


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, R = [env.reset()[0]], [0.0]
        A = [_draw(behavior[S[0]])]
        T, t, terminated = math.inf, 0, False
        while True:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(A[t])
                terminated = terminated or truncated
                S.append(state)
                R.append(reward)
                if terminated or truncated:
                    T = t + 1
                if not terminated:
                    A.append(_draw(behavior[state]))
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                rho, G = 1.0, 0.0
                for i in range(tau + 1, min(tau + n, len(A) - 1) + 1):
                    rho *= target[S[i]][A[i]] / behavior[S[i]][A[i]]
                for i in range(tau + 1, end + 1):
                    G += gamma ** (i - tau - 1) * R[i]
                if end < T or not terminated:
                    G += gamma ** (end - tau) * Q[S[end]][A[end]]
                Q[S[tau]][A[tau]] += alpha * rho * (G - Q[S[tau]][A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q
