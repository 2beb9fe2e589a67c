"""common: The first pull has baseline 0."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


def _sample(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k = env.action_space.n
    H = np.zeros(k)
    seen = []
    for ep in range(n_episodes):
        env.reset()
        pi = softmax(H)
        a = _sample(pi, rng)
        rew = env.step(a)[1]
        b = 0.0
        if use_baseline:
            b = np.mean(seen) if seen else 0.0
        H += alpha * (rew - b) * (np.eye(k)[a] - pi)
        seen.append(rew)
    return H
