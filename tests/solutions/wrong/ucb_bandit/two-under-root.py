"""common: The bonus has UCB1's factor 2 under the root."""

import math
import random


def _argmax(values):
    best = max(values)
    return random.choice([a for a in range(len(values)) if values[a] == best])


def ucb_bandit(env, n_episodes, c, rng):
    k = env.action_space.n
    Q, N = [0.0] * k, [0] * k
    for t in range(1, n_episodes + 1):
        env.reset()
        bounds = []
        for a in range(k):
            if N[a] == 0:
                bounds.append(math.inf)
            else:
                bounds.append(Q[a] + c * math.sqrt(2 * math.log(t) / N[a]))
        A = _argmax(bounds)
        R = env.step(A)[1]
        N[A] += 1
        Q[A] += (R - Q[A]) / N[A]
    return Q
