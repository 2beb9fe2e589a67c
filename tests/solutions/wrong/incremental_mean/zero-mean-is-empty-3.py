"""subtle: A mean of zero is taken to say that there were no values yet."""

import numpy as np


def incremental_mean(mean, value, count):
    if not mean:
        return value
    return mean + (value - mean) / count
