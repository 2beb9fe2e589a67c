"""common: Only first visits are updated."""
import random
import numpy as np


def _sample(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def play_episode(env, chances, rng):
    trajectory = []
    s, _ = env.reset()
    while True:
        a = _sample(chances(s), rng)
        s_next, rew, term, trunc, _ = env.step(a)
        trajectory.append((s, a, rew))
        if term or trunc:
            return trajectory
        s = s_next


def returns_of(trajectory, gamma):
    out, g = [], 0.0
    for _, _, rew in reversed(trajectory):
        g = rew + gamma * g
        out.append(g)
    return out[::-1]


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        trajectory = play_episode(env, lambda s: policy[s], rng)
        G = returns_of(trajectory, gamma)
        for t, (s, a, rew) in enumerate(trajectory):
            if any(v[0] == s for v in trajectory[:t]):
                continue
            x = features[s]
            w += alpha * (G[t] - x @ w) * x
    return w
