"""subtle: The first pull is recognised by a reward total of 0, which also happens later."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


def _sample(p):
    p = np.array(p, dtype=float)
    return int(np.random.choice(len(p), p=p / p.sum()))


def _softmax(h):
    e = np.exp(np.array(h) - np.max(h))
    return e / e.sum()


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    H = dict.fromkeys(range(env.action_space.n), 0.0)
    total = 0.0
    for earlier in range(n_episodes):
        pi = _softmax(list(H.values()))
        arm = _sample(pi)
        env.reset()
        reward = env.step(arm)[1]
        baseline = 0.0
        if use_baseline:
            baseline = total / earlier if total else reward
        H = {a: H[a] + alpha * (reward - baseline) * ((a == arm) - pi[a]) for a in H}
        total += reward
    return H
