"""common: rho multiplies the return, not the whole error."""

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


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        steps = list(_steps(env, lambda s: _sample(behavior[s])))
        pairs = {t: (x.s, x.a) for t, x in enumerate(steps)}
        last = steps[-1]
        if not last.terminated:
            pairs[len(steps)] = (last.s2, _sample(behavior[last.s2]))
        for t in range(len(steps)):
            end = min(t + n, len(steps))
            g = Q[pairs[end]] if end in pairs else 0.0
            for x in reversed(steps[t:end]):
                g = x.r + gamma * g
            later = [pairs[k] for k in range(t + 1, end + 1) if k in pairs]
            rho = np.prod([target[p] / behavior[p] for p in later])
            Q.move(pairs[t], rho * g, alpha)
    return dict(Q)
