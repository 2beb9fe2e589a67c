"""common: Adds value / count without subtracting the old mean."""
import numpy as np

def incremental_mean(mean, value, count):
    return mean + value / count
