"""subtle: The chances in the target come from the current state's values."""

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


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a, done = _choose(Q.row(s), epsilon), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            row = Q.row(s2)
            a2 = _choose(row, epsilon)
            p = np.full(Q.n, epsilon / Q.n)
            p[_last_best(Q.row(s))] += 1 - epsilon
            Q.move((s, a), r if terminated else r + gamma * (p @ row), alpha)
            s, a = s2, a2
    return dict(Q)
