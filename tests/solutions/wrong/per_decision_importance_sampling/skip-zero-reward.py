"""subtle: Steps with no reward are skipped, along with their ratios."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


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
            if r == 0:
                continue
            rho *= target[s, a] / behavior[s, a]
            G += gamma**t * rho * r
        totals.append(G)
    return np.cumsum(totals) / np.arange(1, n_episodes + 1)
