"""common: Updates initial_theta in place."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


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


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    theta = np.asarray(initial_theta, dtype=float)
    for ep in range(n_episodes):
        trajectory = play_episode(env, lambda s: softmax(features[s] @ theta), rng)
        G = returns_of(trajectory, gamma)
        for t, (s, a, rew) in enumerate(trajectory):
            score = -softmax(features[s] @ theta)
            score[a] += 1
            theta += alpha * gamma**t * G[t] * np.outer(features[s], score)
    return theta
