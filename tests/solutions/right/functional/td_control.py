from collections import deque
from itertools import chain

import numpy as np

from .exploration import epsilon_greedy_action
from .monte_carlo import episodes, shape
from .td_prediction import learner


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng, initial=0.0):
    Q, promised = np.full(shape(env), initial), deque(maxlen=1)
    draw = lambda s: epsilon_greedy_action(Q[s], epsilon, rng)
    learn = learner(Q, n, alpha, gamma)
    for x in chain.from_iterable(episodes(env, lambda _: promised.pop(), n_episodes, first=draw)):
        promised.append(draw(x.s2))  # wasted after termination
        learn((x.s, x.a), x.r, None if x.terminated else (x.s2, promised[0]), x.done)
    return Q


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng, initial=0.0):
    return n_step_sarsa(env, 1, n_episodes, alpha, epsilon, gamma, rng, initial=initial)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng, initial=0.0):
    Q = np.full(shape(env), initial)
    learn = learner(Q, 1, alpha, gamma)
    for x in chain.from_iterable(episodes(env, lambda s: epsilon_greedy_action(Q[s], epsilon, rng), n_episodes)):
        learn((x.s, x.a), x.r, None if x.terminated else (x.s2, Q[x.s2].argmax()), True)
    return Q
