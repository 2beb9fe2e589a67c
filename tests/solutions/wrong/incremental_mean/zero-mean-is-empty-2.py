"""subtle: A mean of exactly 0 is taken to mean that there are no earlier values."""


def incremental_mean(mean, value, count):
    if not mean:
        return value
    return mean + (value - mean) / count
