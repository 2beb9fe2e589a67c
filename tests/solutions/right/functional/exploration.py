from itertools import count

import numpy as np


def best_mask(q_values, rtol=1e-12):
    return np.isclose(q_values, np.max(q_values), rtol=rtol, atol=0)


def epsilon_greedy_probabilities(q_values, epsilon, rtol=1e-12):
    best = best_mask(q_values, rtol)
    return epsilon / best.size + (1 - epsilon) * best / best.sum()


def epsilon_greedy_action(q_values, epsilon, rng):
    order, coin, _spare = rng.permutation(len(q_values)), rng.random(), rng.normal()
    return order[0] if coin < epsilon else order[best_mask(q_values)[order]][0]


def multinomial_actor(policy, rng):
    return lambda s: int(rng.multinomial(1, np.asarray(policy[s], float) / np.sum(policy[s], dtype=float)).argmax())


def rejection_actor(policy, rng):
    def act(s):
        proposals = (int(rng.integers(len(policy[s]))) for _ in count())
        return next(a for a in proposals if rng.random() < policy[s][a])

    return act
