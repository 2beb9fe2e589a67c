"""common: It divides by count + 1."""
import numpy as np


def incremental_mean(mean, value, count):
    return mean + (value - mean) / (count + 1)
