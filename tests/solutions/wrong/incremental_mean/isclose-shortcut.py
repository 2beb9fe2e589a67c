"""subtle: Returns the old mean when np.isclose says the value is near it, which is wrong for tiny or large close numbers."""
import numpy as np

def incremental_mean(mean, value, count):
    if np.isclose(mean, value):
        return mean
    return mean + (value - mean) / count
