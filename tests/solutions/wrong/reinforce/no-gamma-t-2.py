"""common: The factor gamma**t is missing."""

import math
import random


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def _softmax(h):
    top = max(h)
    e = [math.exp(v - top) for v in h]
    return [v / sum(e) for v in e]


def _dot(x, w):
    return sum(float(x[i]) * w[i] for i in range(len(w)))


def _pi(x, theta):
    return _softmax([_dot(x, [row[b] for row in theta]) for b in range(len(theta[0]))])


def _ascend(theta, x, A, size):
    pi = _pi(x, theta)
    for i in range(len(theta)):
        for b in range(len(pi)):
            theta[i][b] += size * float(x[i]) * ((b == A) - pi[b])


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


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    theta = [[float(v) for v in row] for row in initial_theta]
    for _ in range(n_episodes):
        S, A, R = _episode(env, lambda s: _pi(features[s], theta))
        for t in range(len(S)):
            G = sum(gamma ** (k - t - 1) * R[k] for k in range(t + 1, len(R)))
            _ascend(theta, features[S[t]], A[t], alpha * G)
    return theta
