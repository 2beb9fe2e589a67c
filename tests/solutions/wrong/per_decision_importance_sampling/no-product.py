"""common: Each reward is weighted only by its own ratio."""
import random
import numpy as np


def _sample(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def play_episode(env, chances, rng):
    trajectory = []
    s, _ = env.reset()
    while True:
        a = _sample(chances(s), rng)
        s_next, rew, term, trunc, _ = env.step(a)
        trajectory.append((s, a, rew))
        if term or trunc:
            return trajectory
        s = s_next


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    totals = []
    for ep in range(n_episodes):
        trajectory = play_episode(env, lambda s: behavior[s], rng)
        rho = 1.0
        G = 0.0
        for t, (s, a, rew) in enumerate(trajectory):
            rho = target[s, a] / behavior[s, a]
            G += gamma**t * rho * rew
        totals.append(G)
    return np.cumsum(totals) / np.arange(1, n_episodes + 1)
