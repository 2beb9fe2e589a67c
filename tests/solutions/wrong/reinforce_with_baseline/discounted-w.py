"""common: The baseline's update also has gamma**t."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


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
    return out[::-1]


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = initial_theta.astype(float)
    w = np.zeros(len(theta))
    for ep in range(n_episodes):
        steps = rollout(env, lambda s: softmax(features[s] @ theta), rng)
        G = returns_of(steps, gamma)
        for t in range(len(steps)):
            s, a, _ = steps[t]
            x = features[s]
            delta = G[t] - x @ w
            w += alpha_w * gamma**t * delta * x
            grad = np.outer(x, np.eye(theta.shape[1])[a] - softmax(x @ theta))
            theta += alpha_theta * gamma**t * delta * grad
    return theta, w
