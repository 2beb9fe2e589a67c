from collections import namedtuple
from functools import reduce
from itertools import chain, repeat

import numpy as np

from .exploration import epsilon_greedy_action, multinomial_actor, rejection_actor
from .returns import discounted_returns, incremental_mean

Step = namedtuple("Step", "s a r s2 terminated done")


def shape(env):
    return env.observation_space.n, env.action_space.n


def steps(env, act, first=None):
    """Yield one episode lazily: each action is drawn after the last step was consumed."""
    s, _ = env.reset()
    for choose in chain([first or act], repeat(act)):
        a = choose(s)
        s2, r, terminated, truncated, _ = env.step(a)
        yield Step(s, a, r, s2, terminated, terminated or truncated)
        if terminated or truncated:
            return
        s = s2


def episodes(env, act, n_episodes, first=None):
    env.reset()  # spare
    return (steps(env, act, first) for _ in range(n_episodes))


def visits(episode, gamma):
    states, actions, rewards, *_ = zip(*episode)
    return list(zip(states, actions, discounted_returns(rewards, gamma)))


def _averager(table):
    counts = np.zeros(table.shape, int)

    def add(table, item):
        key, g = item
        counts[key] += 1
        table[key] = incremental_mean(table[key], g, counts[key])
        return table

    return add


def first_visit_mc(env, policy, n_episodes, gamma, rng, every=False):
    def samples(episode):
        pairs = [(s, g) for s, _, g in visits(episode, gamma)]
        return pairs if every else dict(reversed(pairs)).items()

    V = np.zeros(shape(env)[0])
    stream = map(samples, episodes(env, multinomial_actor(policy, rng), n_episodes))
    return reduce(_averager(V), chain.from_iterable(stream), V)


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    return first_visit_mc(env, policy, n_episodes, gamma, rng, every=True)


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    def move(V, visit):
        s, _, g = visit
        return np.where(np.arange(V.size) == s, V + alpha * (g - V), V)

    stream = (reversed(visits(e, gamma)) for e in episodes(env, rejection_actor(policy, rng), n_episodes))
    return reduce(move, chain.from_iterable(stream), np.zeros(shape(env)[0]))


def mc_control(env, n_episodes, epsilon, gamma, rng, first=None):
    Q = np.zeros(shape(env))
    played = episodes(env, lambda s: epsilon_greedy_action(Q[s], epsilon, rng), n_episodes, first)
    stream = ({(s, a): g for s, a, g in reversed(visits(e, gamma))}.items() for e in played)
    return reduce(_averager(Q), chain.from_iterable(stream), Q)


def mc_exploring_starts(env, n_episodes, gamma, rng):
    return mc_control(env, n_episodes, 0.0, gamma, rng, first=lambda _: rng.permutation(env.action_space.n)[-1])
