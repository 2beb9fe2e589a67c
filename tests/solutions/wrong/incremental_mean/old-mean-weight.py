"""common: The old mean is weighted by count instead of count - 1."""



def incremental_mean(mean, value, count):
    return (mean * count + value) / count
