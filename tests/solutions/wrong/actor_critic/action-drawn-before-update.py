"""subtle: The next action is drawn before the updates of the step before it."""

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
    a = act(s)
    while not done:
        s2, r, terminated, truncated, _ = env.step(a)
        done = terminated or truncated
        a2 = act(s2)
        yield _Step(s, a, r, s2, terminated)
        s, a = s2, a2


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


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    actor, critic = _Actor(features, initial_theta), _Critic(features)
    for _ in range(n_episodes):
        for t, x in enumerate(_steps(env, actor.act)):
            goal = x.r if x.terminated else x.r + gamma * critic.value(x.s2)
            delta = goal - critic.value(x.s)
            actor.learn(x.s, x.a, alpha_theta * gamma**t * delta)
            critic.learn(x.s, alpha_w * delta)
    return _mapping(actor.theta), _mapping(critic.w)
