"""common: Bootstraps from the terminal observation."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        s, _ = env.reset()
        term = trunc = False
        while not (term or trunc):
            a = draw(policy[s], rng)
            s2, r, term, trunc, _ = env.step(a)
            x, x2 = features[s], features[s2]
            v2 = x2 @ w
            w = w + alpha * (r + gamma * v2 - x @ w) * x
            s = s2
    return w
