"""common: The terminal observation's features give it future value."""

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


def _mapping(array):
    return {(i if len(i) > 1 else i[0]): float(v) for i, v in np.ndenumerate(array)}


class _Critic:
    def __init__(self, features):
        self.features = features
        self.w = np.zeros(features.shape[1])

    def value(self, s):
        return self.features[s] @ self.w

    def learn(self, s, size):
        self.w += size * self.features[s]


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    critic = _Critic(features)
    for _ in range(n_episodes):
        for x in _steps(env, lambda s: _sample(policy[s])):
            goal = x.r + gamma * critic.value(x.s2)
            critic.learn(x.s, alpha * (goal - critic.value(x.s)))
    return _mapping(critic.w)
