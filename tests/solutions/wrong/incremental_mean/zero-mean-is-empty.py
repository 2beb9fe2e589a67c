"""subtle: A mean of exactly 0 is taken as no data yet."""
import numpy as np

def incremental_mean(mean, value, count):
    if not mean:
        return value
    return mean + (value - mean) / count
