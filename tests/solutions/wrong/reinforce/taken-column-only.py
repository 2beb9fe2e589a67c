"""common: Only the taken action's column is updated."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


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


def returns_of(steps, gamma):
    out, g = [], 0.0
    for _, _, r in reversed(steps):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    for ep in range(n_episodes):
        steps = rollout(env, lambda s: softmax(features[s] @ theta), rng)
        G = returns_of(steps, gamma)
        for t, (s, a, r) in enumerate(steps):
            score = -softmax(features[s] @ theta)
            score[a] += 1
            theta[:, a] += alpha * gamma**t * G[t] * features[s] * score[a]
    return theta
