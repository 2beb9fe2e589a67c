"""common: Each reward is weighted by its own step's ratio alone."""

import math
import random


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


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


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates, total = [], 0.0
    for episode in range(1, n_episodes + 1):
        S, A, R = _episode(env, lambda s: behavior[s])
        G, rho = 0.0, 1.0
        for t in range(len(S)):
            rho = target[S[t]][A[t]] / behavior[S[t]][A[t]]
            G += gamma**t * rho * R[t + 1]
        total += G
        estimates.append(total / episode)
    return estimates
