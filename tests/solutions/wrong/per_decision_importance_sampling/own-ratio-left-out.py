"""common: A reward's weight leaves out its own step's ratio."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


_Step = namedtuple("_Step", "s a r s2 terminated")


def _sample(p):
    p = np.array(p, dtype=float)
    return int(np.random.choice(len(p), p=p / p.sum()))


def _steps(env, act):
    s, _ = env.reset()
    done = False
    while not done:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        done = terminated or truncated
        yield _Step(s, a, r, s2, terminated)
        s = s2


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates, mean = [], 0.0
    for i in range(n_episodes):
        g = 0.0
        for x in reversed(list(_steps(env, lambda s: _sample(behavior[s])))):
            g = x.r + target[x.s, x.a] / behavior[x.s, x.a] * gamma * g
        mean += (g - mean) / (i + 1)
        estimates.append(mean)
    return estimates
