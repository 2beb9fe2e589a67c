"""subtle: After truncation the target uses the greedy action."""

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


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a, done, traces = _choose(Q.row(s), epsilon), False, {}
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = _choose(Q.row(s2), 0.0 if done else epsilon)
            delta = r + (0.0 if terminated else gamma * Q[s2, a2]) - Q[s, a]
            traces = {key: z * gamma * lam for key, z in traces.items()}
            traces[s, a] = 1.0
            for key, z in traces.items():
                Q[key] += alpha * delta * z
            s, a = s2, a2
    return {s: Q.row(s) for s, _ in Q}
