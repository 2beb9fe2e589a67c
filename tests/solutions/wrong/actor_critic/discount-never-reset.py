"""common: The factor gamma**t is not reset between episodes."""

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


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = [[float(v) for v in row] for row in initial_theta]
    w = [0.0] * len(theta)
    I = 1.0
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            x = features[S]
            A = _draw(_pi(x, theta))
            S2, R, terminated, truncated, _ = env.step(A)
            future = 0.0 if terminated else _dot(features[S2], w)
            delta = R + gamma * future - _dot(x, w)
            for i in range(len(w)):
                w[i] += alpha_w * delta * float(x[i])
            _ascend(theta, x, A, alpha_theta * I * delta)
            I *= gamma
            S = S2
            if terminated or truncated:
                break
    return theta, w
