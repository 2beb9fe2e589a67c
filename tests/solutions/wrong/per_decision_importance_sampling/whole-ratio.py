"""common: Every reward is weighted by the whole episode's ratio."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def rollout(env, chances, rng):
    steps = []
    s, _ = env.reset()
    while True:
        a = draw(chances(s), rng)
        s2, r, term, trunc, _ = env.step(a)
        steps.append((s, a, r))
        if term or trunc:
            return steps
        s = s2


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    totals = []
    for ep in range(n_episodes):
        steps = rollout(env, lambda s: behavior[s], rng)
        rho = 1.0
        G = 0.0
        for t, (s, a, r) in enumerate(steps):
            rho *= target[s, a] / behavior[s, a]
            G += gamma**t * r
        totals.append(rho * G)
    return np.cumsum(totals) / np.arange(1, n_episodes + 1)
