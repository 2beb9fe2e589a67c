"""subtle: All the errors of an episode use the weights from its start."""
import numpy as np


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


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
        values = features @ w
        for t, (s, a, rew) in enumerate(trajectory):
            x = features[s]
            w += alpha * (G[t] - values[s]) * x
    return w
