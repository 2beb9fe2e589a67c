"""common: The weight includes the visit's own ratio."""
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


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    C = np.zeros_like(Q)
    for ep in range(n_episodes):
        steps = rollout(env, lambda s: behavior[s], rng)
        G, W = 0.0, 1.0
        for t in reversed(range(len(steps))):
            s, a, r = steps[t]
            G = gamma * G + r
            W *= target[s, a] / behavior[s, a]
            if W > 0:
                C[s, a] += W
                Q[s, a] += W / C[s, a] * (G - Q[s, a])
    return Q
