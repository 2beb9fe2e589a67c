"""common: Does not bootstrap after truncation."""
import random
import numpy as np


def _sample(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        s, _ = env.reset()
        term = trunc = False
        while not (term or trunc):
            a = _sample(policy[s], rng)
            s_next, rew, term, trunc, _ = env.step(a)
            x, x2 = features[s], features[s_next]
            v2 = 0.0 if term or trunc else x2 @ w
            w = w + alpha * (rew + gamma * v2 - x @ w) * x
            s = s_next
    return w
