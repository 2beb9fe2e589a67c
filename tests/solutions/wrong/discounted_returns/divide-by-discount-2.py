"""subtle: Reverse cumulative sums are divided by gamma**t, which gives nan when gamma is 0 or the power underflows."""

import numpy as np


def discounted_returns(rewards, gamma):
    d = float(gamma) ** np.arange(len(rewards))
    return np.cumsum((d * rewards)[::-1])[::-1] / d
