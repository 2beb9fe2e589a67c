"""common: The action taken counts with both its Q and its return."""

import math
import random


def _zeros(rows, columns):
    return [[0.0] * columns for _ in range(rows)]


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    actions = range(env.action_space.n)
    Q = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, R = [env.reset()[0]], [0.0]
        A = [_draw(behavior[S[0]])]
        T, t, terminated = math.inf, 0, False
        while True:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(A[t])
                S.append(state)
                R.append(reward)
                if terminated or truncated:
                    T = t + 1
                else:
                    A.append(_draw(behavior[state]))
            tau = t + 1 - n
            if tau >= 0:
                end = min(t + 1, T)
                G = R[end]
                if end < T or not terminated:
                    G += gamma * sum(target[S[end]][a] * Q[S[end]][a] for a in actions)
                for k in range(end - 1, tau, -1):
                    others = sum(target[S[k]][a] * Q[S[k]][a] for a in actions)
                    G = R[k] + gamma * others + gamma * target[S[k]][A[k]] * G
                Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q
