"""common: Only the pulled arm is updated."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k = env.action_space.n
    H = np.zeros(k)
    seen = []
    for ep in range(n_episodes):
        env.reset()
        pi = softmax(H)
        a = draw(pi, rng)
        r = env.step(a)[1]
        b = 0.0
        if use_baseline:
            b = np.mean(seen) if seen else r
        H[a] += alpha * (r - b) * (1 - pi[a])
        seen.append(r)
    return H
