import math
from functools import reduce
from itertools import accumulate

import numpy as np

from .exploration import best_mask, multinomial_actor, rejection_actor
from .monte_carlo import episodes, shape, visits


def _log_ratio(states, actions, target, behavior):
    log = lambda p: math.log(p) if p > 0 else -math.inf
    return math.fsum(log(target[s][a]) - log(behavior[s][a]) for s, a in zip(states, actions))


def importance_ratio(states, actions, target, behavior):
    return np.exp(_log_ratio(states, actions, target, behavior))


def _samples(env, target, behavior, n_episodes, gamma, rng):
    for episode in episodes(env, rejection_actor(behavior, rng), n_episodes):
        states, actions, returns = zip(*visits(episode, gamma))
        yield _log_ratio(states, actions, target, behavior), returns[0]


def _blend(held, sample):
    """Fold (log weight, value) into (log of total weight, weighted mean)."""
    (log_c, mean), (log_w, g) = held, sample
    if log_w == -math.inf:
        return held
    total = np.logaddexp(log_c, log_w)
    return total, math.exp(log_c - total) * mean + math.exp(log_w - total) * g


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    terms = [np.exp(w) * g for w, g in _samples(env, target, behavior, n_episodes, gamma, rng)]
    return np.cumsum(terms) / np.arange(1, n_episodes + 1)


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    running = accumulate(_samples(env, target, behavior, n_episodes, gamma, rng), _blend, initial=(-math.inf, 0.0))
    return np.array([mean for _, mean in running][1:])


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q, log_c = np.zeros(shape(env)), np.full(shape(env), -np.inf)

    def back(log_w, visit):
        s, a, g = visit
        log_c[s, a], Q[s, a] = _blend((log_c[s, a], Q[s, a]), (log_w, g))
        return log_w - math.log(behavior[s][a]) if best_mask(Q[s])[a] else -math.inf

    for episode in episodes(env, multinomial_actor(behavior, rng), n_episodes):
        reduce(back, reversed(visits(episode, gamma)), 0.0)
    return Q
