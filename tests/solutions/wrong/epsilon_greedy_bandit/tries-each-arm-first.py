"""common: Every arm is pulled once before epsilon-greedy begins."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


def _last_best(values):
    return max(range(len(values)), key=lambda a: (values[a], a))


def _choose(values, epsilon):
    if np.random.rand() < epsilon:
        return int(np.random.randint(len(values)))
    return _last_best(values)


class _Arms:
    def __init__(self, env):
        self.env, self.all = env, range(env.action_space.n)
        self.total, self.count = defaultdict(float), Counter()

    def mean(self, a):
        return self.total[a] / self.count[a] if self.count[a] else 0.0

    def pull(self, a):
        self.env.reset()
        self.total[a] += self.env.step(a)[1]
        self.count[a] += 1


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    arms = _Arms(env)
    for _ in range(n_episodes):
        untried = [a for a in arms.all if not arms.count[a]]
        arms.pull(untried[0] if untried else _choose([arms.mean(a) for a in arms.all], epsilon))
    return {a: arms.mean(a) for a in arms.count}
