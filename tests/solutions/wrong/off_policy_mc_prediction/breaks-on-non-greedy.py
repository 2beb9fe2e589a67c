"""common: The backward loop stops at any action that is not the target's likeliest, as in MC control."""

import math
import random


def _zeros(rows, columns):
    return [[0.0] * columns for _ in range(rows)]


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def _episode(env, chances):
    S, A, R = [], [], [0.0]
    state, _ = env.reset()
    while True:
        action = _draw(chances(state))
        S.append(state)
        A.append(action)
        state, reward, terminated, truncated, _ = env.step(action)
        R.append(reward)
        if terminated or truncated:
            return S, A, R


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    Q = _zeros(env.observation_space.n, env.action_space.n)
    C = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, A, R = _episode(env, lambda s: behavior[s])
        G, W = 0.0, 1.0
        for t in range(len(S) - 1, -1, -1):
            s, a = S[t], A[t]
            G = gamma * G + R[t + 1]
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            W *= target[s][a] / behavior[s][a]
            if W == 0 or target[s][a] < max(target[s]):
                break
    return Q
