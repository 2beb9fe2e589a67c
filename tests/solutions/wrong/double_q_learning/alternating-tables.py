"""common: The tables take turns instead of a coin being tossed."""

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


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = {0: _Table(env), 1: _Table(env)}

    coin = 0

    def act(s):
        return _choose(Q[0].row(s) + Q[1].row(s), epsilon)

    for _ in range(n_episodes):
        s, _ = env.reset()
        a, done = act(s), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = act(s2)
            coin = 1 - coin
            mine, other = Q[coin], Q[1 - coin]
            best = _last_best(mine.row(s2))
            mine.move((s, a), r if terminated else r + gamma * other[s2, best], alpha)
            s, a = s2, a2
    return dict(Q[0]), dict(Q[1])
