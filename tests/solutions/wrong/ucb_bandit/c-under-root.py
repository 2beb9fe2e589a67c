"""common: c is inside the square root."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


def _last_best(values):
    return max(range(len(values)), key=lambda a: (values[a], a))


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


def ucb_bandit(env, n_episodes, c, rng):
    arms = _Arms(env)
    for _ in range(n_episodes):
        untried = [a for a in arms.all if not arms.count[a]]
        if untried:
            arms.pull(untried[-1])
            continue
        t = 1 + sum(arms.count.values())
        arms.pull(_last_best([arms.mean(a) + np.sqrt(c * np.log(t) / arms.count[a]) for a in arms.all]))
    return {a: arms.mean(a) for a in arms.count}
