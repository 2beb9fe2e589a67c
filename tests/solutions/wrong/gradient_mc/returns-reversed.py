"""common: The returns are left in reverse order."""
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


def returns_of(steps, gamma):
    out, g = [], 0.0
    for _, _, r in reversed(steps):
        g = r + gamma * g
        out.append(g)
    return out


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        steps = rollout(env, lambda s: policy[s], rng)
        G = returns_of(steps, gamma)
        for t, (s, a, r) in enumerate(steps):
            x = features[s]
            w += alpha * (G[t] - x @ w) * x
    return w
