"""common: The visit count is kept per state, not per pair."""
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    return int(np.argmax(row))


def pick(row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(row)))
    return greedy(row, rng)


def returns_of(episode, gamma):
    out, g = [], 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    N = defaultdict(int)
    for ep in range(n_episodes):
        s, _ = env.reset()
        episode = []
        a = pick(Q[s], epsilon, rng)
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, r))
            if terminated or truncated:
                break
            s = s2
            a = pick(Q[s], epsilon, rng)
        seen = set()
        for (s, a, r), G in zip(episode, returns_of(episode, gamma)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s] += 1
                Q[s][a] += (G - Q[s][a]) / N[s]
    return Q
