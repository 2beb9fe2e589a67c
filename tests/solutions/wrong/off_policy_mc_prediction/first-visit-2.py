"""common: Only first visits count."""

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


def _returns(steps, gamma):
    G, g = {}, 0.0
    for t in reversed(range(len(steps))):
        g = steps[t].r + gamma * g
        G[t] = g
    return G


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    top, bottom = defaultdict(float), defaultdict(float)
    for _ in range(n_episodes):
        steps = list(_steps(env, lambda s: _sample(behavior[s])))
        G = _returns(steps, gamma)
        ratios = [target[x.s, x.a] / behavior[x.s, x.a] for x in steps]
        for t, x in enumerate(steps):
            if any((y.s, y.a) == (x.s, x.a) for y in steps[:t]):
                continue
            weight = np.prod(ratios[t + 1 :])
            top[x.s, x.a] += weight * G[t]
            bottom[x.s, x.a] += weight
    return {key: top[key] / bottom[key] for key in top if bottom[key] != 0}
