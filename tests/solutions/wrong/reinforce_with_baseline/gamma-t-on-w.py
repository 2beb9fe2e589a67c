"""common: w's update also has the factor gamma**t."""

from collections import Counter, defaultdict, namedtuple
import numpy as np


_Step = namedtuple("_Step", "s a r s2 terminated")


def _sample(p):
    p = np.array(p, dtype=float)
    return int(np.random.choice(len(p), p=p / p.sum()))


def _softmax(h):
    e = np.exp(np.array(h) - np.max(h))
    return e / e.sum()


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


def _mapping(array):
    return {(i if len(i) > 1 else i[0]): float(v) for i, v in np.ndenumerate(array)}


class _Actor:
    def __init__(self, features, initial_theta):
        self.features = features
        self.theta = np.array(initial_theta, dtype=float)

    def chances(self, s):
        return _softmax(self.features[s] @ self.theta)

    def act(self, s):
        return _sample(self.chances(s))

    def learn(self, s, a, size):
        direction = -self.chances(s)
        direction[a] += 1
        self.theta += size * np.outer(self.features[s], direction)


class _Critic:
    def __init__(self, features):
        self.features = features
        self.w = np.zeros(features.shape[1])

    def value(self, s):
        return self.features[s] @ self.w

    def learn(self, s, size):
        self.w += size * self.features[s]


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    actor, critic = _Actor(features, initial_theta), _Critic(features)
    for _ in range(n_episodes):
        steps = list(_steps(env, actor.act))
        G = _returns(steps, gamma)
        for t, x in enumerate(steps):
            delta = G[t] - critic.value(x.s)
            actor.learn(x.s, x.a, alpha_theta * gamma**t * delta)
            critic.learn(x.s, alpha_w * gamma**t * delta)
    return _mapping(actor.theta), _mapping(critic.w)
