"""Returns and running means: the arithmetic inside every later method."""

import numpy as np


def discounted_returns(rewards: list[float], gamma: float) -> np.ndarray:
    """Return G, the discounted return from each step of an episode (3.3).

    G[t] = rewards[t] + gamma * rewards[t + 1] + gamma**2 * rewards[t + 2] + ...

    `rewards` is a list of one or more numbers, which may be whole. G is as long as `rewards`,
    and 0 <= gamma <= 1.
    """
    returns = np.zeros(len(rewards))
    G = 0.0
    for t in reversed(range(len(rewards))):
        G = rewards[t] + gamma * G
        returns[t] = G
    return returns


def incremental_mean(mean: float, value: float, count: int) -> float:
    """Return the mean of `count` values (2.4).

    `mean` is the mean of the first `count - 1` of them and `value` is the last, so `count` is at
    least 1.
    """
    return mean + (value - mean) / count


def n_step_return(rewards: list[float], tail_value: float, gamma: float) -> float:
    """Return the discounted sum of n rewards, plus gamma**n * tail_value (7.1).

    `rewards` is a list of n >= 1 numbers, and the first is not discounted. `tail_value` stands
    for all that comes after them. 0 <= gamma <= 1.
    """
    G = tail_value
    for reward in reversed(rewards):
        G = reward + gamma * G
    return G
