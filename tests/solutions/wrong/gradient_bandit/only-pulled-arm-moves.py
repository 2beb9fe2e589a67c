"""common: Only the pulled arm's preference moves."""

import math
import random


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def _softmax(h):
    top = max(h)
    e = [math.exp(v - top) for v in h]
    return [v / sum(e) for v in e]


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k = env.action_space.n
    H = [0.0] * k
    mean = 0.0
    for t in range(1, n_episodes + 1):
        env.reset()
        pi = _softmax(H)
        A = _draw(pi)
        R = env.step(A)[1]
        if t == 1:
            mean = R
        baseline = mean if use_baseline else 0.0
        for a in range(k):
            if a == A:
                H[a] += alpha * (R - baseline) * (1 - pi[a])
        mean += (R - mean) / t
    return H
