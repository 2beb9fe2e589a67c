from functools import reduce
from itertools import accumulate


def discounted_returns(rewards, gamma):
    tails = accumulate(map(float, reversed(rewards)), lambda later, r: r + gamma * later)
    return list(tails)[::-1]


def incremental_mean(mean, value, count):
    return (mean * (count - 1) + value) / count


def n_step_return(rewards, tail_value, gamma):
    return reduce(lambda later, r: r + gamma * later, reversed(rewards), float(tail_value))
