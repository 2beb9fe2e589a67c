"""common: alpha is divided by the number of tilings again."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


def _last_best(values):
    return max(range(len(values)), key=lambda a: (values[a], a))


def _choose(values, epsilon):
    if np.random.rand() < epsilon:
        return int(np.random.randint(len(values)))
    return _last_best(values)


class _Table(dict):
    def __init__(self, env):
        super().__init__()
        self.n = int(env.action_space.n)

    def __missing__(self, key):
        return 0.0

    def row(self, s):
        return np.array([self[s, a] for a in range(self.n)])

    def move(self, key, goal, size):
        self[key] += size * (goal - self[key])


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = _Table(env)

    def q(active):
        return sum((w.row(i) for i in active), np.zeros(w.n))

    for _ in range(n_episodes):
        here = tuple(tiles(env.reset()[0]))
        a, done = _choose(q(here), epsilon), False
        while not done:
            observation, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            there = tuple(tiles(observation))
            a2 = _choose(q(there), epsilon)
            delta = r + (0.0 if terminated else gamma * q(there)[a2]) - q(here)[a]
            for i in here:
                w[i, a] += alpha / len(here) * delta
            here, a = there, a2
    return dict(w)
