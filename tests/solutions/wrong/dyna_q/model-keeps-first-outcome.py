"""common: The model keeps each pair's first outcome."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


_Step = namedtuple("_Step", "s a r s2 terminated")


def _last_best(values):
    return max(range(len(values)), key=lambda a: (values[a], a))


def _choose(values, epsilon):
    if np.random.rand() < epsilon:
        return int(np.random.randint(len(values)))
    return _last_best(values)


def _steps(env, act):
    s, _ = env.reset()
    done = False
    while not done:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        done = terminated or truncated
        yield _Step(s, a, r, s2, terminated)
        s = s2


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


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q, model = _Table(env), {}

    def learn(x):
        Q.move((x.s, x.a), x.r if x.terminated else x.r + gamma * Q.row(x.s2).max(), alpha)

    for _ in range(n_episodes):
        for x in _steps(env, lambda s: _choose(Q.row(s), epsilon)):
            learn(x)
            model.setdefault((x.s, x.a), x)
            known = list(model.values())
            for _ in range(n_planning):
                learn(known[np.random.randint(len(known))])
    return dict(Q)
