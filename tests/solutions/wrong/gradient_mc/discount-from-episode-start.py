"""common: Returns are discounted from the episode's start, not from the visit."""

import math
import random


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def _dot(x, w):
    return sum(float(x[i]) * w[i] for i in range(len(w)))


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


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    w = [0.0] * len(features[0])
    for _ in range(n_episodes):
        S, A, R = _episode(env, lambda s: policy[s])
        for t in range(len(S)):
            G = sum(gamma ** (k - 1) * R[k] for k in range(t + 1, len(R)))
            x = features[S[t]]
            error = G - _dot(x, w)
            for i in range(len(w)):
                w[i] += alpha * error * float(x[i])
    return w
