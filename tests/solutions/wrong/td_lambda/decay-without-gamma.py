"""common: Traces decay by lam alone."""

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


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        traces = {}
        for x in _steps(env, lambda s: _sample(policy[s])):
            traces = {s: z * lam for s, z in traces.items()}
            traces[x.s] = traces.get(x.s, 0.0) + 1
            delta = x.r + (0.0 if x.terminated else gamma * V[x.s2]) - V[x.s]
            for s, z in traces.items():
                V[s] += alpha * delta * z
    return V
