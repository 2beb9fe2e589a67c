"""subtle: The TD error is worked out again for each weight."""

import math
import random


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def _dot(x, w):
    return sum(float(x[i]) * w[i] for i in range(len(w)))


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    w = [0.0] * len(features[0])
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            S2, R, terminated, truncated, _ = env.step(_draw(policy[S]))
            for i in range(len(w)):
                future = 0.0 if terminated else _dot(features[S2], w)
                delta = R + gamma * future - _dot(features[S], w)
                w[i] += alpha * delta * float(features[S][i])
            S = S2
            if terminated or truncated:
                break
    return w
