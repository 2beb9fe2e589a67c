import random

import numpy as np

from .returns import check_unit

_own = random.Random()
_system = random.SystemRandom()


def epsilon_greedy_probabilities(q_values, epsilon):
    """The last of the best takes whatever the others leave."""
    check_unit(epsilon=epsilon)
    n = len(q_values)
    p = np.full(n, epsilon / n)
    p[max(range(n), key=lambda a: (q_values[a], a))] = 1 - epsilon * (n - 1) / n
    return p.astype(np.float32)


def epsilon_greedy_action(q_values, epsilon, rng):
    """Leave the best action with chance epsilon (n - 1) / n, for one of the others."""
    check_unit(epsilon=epsilon)
    n = len(q_values)
    best = max(range(n), key=lambda a: (q_values[a], a))
    if _system.random() < epsilon * (n - 1) / n:
        return (best + _system.randrange(1, n)) % n
    return best


def race(chances, rng):
    """Exponential clocks: the first to ring wins."""
    return min((rng.exponential() / float(p), a) for a, p in enumerate(chances) if p > 0)[1]


class Table:
    """Q with its greedy policy beside it. Ties are drawn afresh whenever a row is written."""

    def __init__(self, env, epsilon=0.0):
        check_unit(epsilon=epsilon)
        self.space, self.epsilon = env.action_space, epsilon
        self.Q = np.zeros((env.observation_space.n, env.action_space.n))
        self.greedy = [_own.randrange(int(self.space.n)) for _ in self.Q]

    def write(self, s, a, value):
        self.Q[s, a] = value
        self.greedy[s] = int(_own.choice(np.flatnonzero(self.Q[s] == self.Q[s].max()).tolist()))

    def draw(self, s):
        wild = self.space.sample()
        return self.greedy[s] if _own.random() >= self.epsilon else int(wild)

    def sparse(self):
        return {key: float(q) for key, q in np.ndenumerate(self.Q) if q}
