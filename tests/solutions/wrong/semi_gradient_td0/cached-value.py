"""subtle: Reuses the previous step's next value as the current estimate."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        s, _ = env.reset()
        term = trunc = False
        v = features[s] @ w
        while not (term or trunc):
            a = draw(policy[s], rng)
            s2, r, term, trunc, _ = env.step(a)
            x, x2 = features[s], features[s2]
            v2 = 0.0 if term else x2 @ w
            w = w + alpha * (r + gamma * v2 - v) * x
            s, v = s2, v2
    return w
