"""common: The means are weighted by the behavior policy."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


_Step = namedtuple("_Step", "s a r s2 terminated")


def _sample(p):
    p = np.array(p, dtype=float)
    return int(np.random.choice(len(p), p=p / p.sum()))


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


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        steps = list(_steps(env, lambda s: _sample(behavior[s])))
        for t, visit in enumerate(steps):
            g, taken = 0.0, None
            for x in reversed(steps[t : t + n]):
                leaves = Q.row(x.s2)
                if taken is not None:
                    leaves[taken] = g
                g = x.r if x.terminated else x.r + gamma * (behavior[x.s2] @ leaves)
                taken = x.a
            Q.move((visit.s, visit.a), g, alpha)
    return dict(Q)
