"""subtle: A mean of exactly zero is taken to mean that there were no values yet."""
import numpy as np


def incremental_mean(mean, value, count):
    if not mean:
        return float(value)
    return mean + (value - mean) / count
