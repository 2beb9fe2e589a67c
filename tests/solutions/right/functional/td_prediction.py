from collections import deque
from functools import reduce
from itertools import chain

import numpy as np

from .exploration import multinomial_actor, rejection_actor
from .monte_carlo import episodes
from .returns import n_step_return


def learner(table, n, alpha, gamma):
    """A closure over the visits that await their update. `ahead` is None after termination."""
    waiting = deque()

    def learn(key, reward, ahead, done):
        waiting.append((key, reward))
        while len(waiting) >= (1 if done else n):
            g = n_step_return([r for _, r in waiting], 0.0 if ahead is None else table[ahead], gamma)
            oldest, _ = waiting.popleft()
            table[oldest] += alpha * (g - table[oldest])

    return learn


def td0(env, policy, n_episodes, alpha, gamma, rng):
    def move(V, x):
        error = x.r + (0 if x.terminated else gamma * V[x.s2]) - V[x.s]
        return V + alpha * error * (np.arange(V.size) == x.s)

    stream = chain.from_iterable(episodes(env, rejection_actor(policy, rng), n_episodes))
    return reduce(move, stream, np.zeros(env.observation_space.n))


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng, initial=0.0):
    V = np.full(env.observation_space.n, initial)
    learn = learner(V, n, alpha, gamma)
    for x in chain.from_iterable(episodes(env, multinomial_actor(policy, rng), n_episodes)):
        learn(x.s, x.r, None if x.terminated else x.s2, x.done)
    return V
