"""common: It divides by count + 1 although count already includes the new value."""



def incremental_mean(mean, value, count):
    return mean + (value - mean) / (count + 1)
