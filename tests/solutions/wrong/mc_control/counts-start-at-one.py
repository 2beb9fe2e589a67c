"""common: The counts start at one, so the initial zero is averaged in."""
import random
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    top = max(row)
    return random.choice([a for a, q in enumerate(row) if q == top])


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
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: 1)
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
                N[s, a] += 1
                Q[s][a] += (G - Q[s][a]) / N[s, a]
    return Q
