"""subtle: The baseline averages only the earlier rewards of the pulled arm."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k = env.action_space.n
    H = np.zeros(k)
    seen = [[] for _ in range(k)]
    for ep in range(n_episodes):
        env.reset()
        pi = softmax(H)
        a = _sample(pi, rng)
        rew = env.step(a)[1]
        b = 0.0
        if use_baseline:
            b = np.mean(seen[a]) if seen[a] else rew
        H += alpha * (rew - b) * (np.eye(k)[a] - pi)
        seen[a].append(rew)
    return H
