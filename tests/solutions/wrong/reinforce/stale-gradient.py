"""subtle: Gradients are taken at the theta from the start of the episode."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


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


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    for ep in range(n_episodes):
        trajectory = play_episode(env, lambda s: softmax(features[s] @ theta), rng)
        G = returns_of(trajectory, gamma)
        logits = features @ theta
        for t, (s, a, rew) in enumerate(trajectory):
            score = -softmax(logits[s])
            score[a] += 1
            theta += alpha * gamma**t * G[t] * np.outer(features[s], score)
    return theta
