import numpy as np


def scan(rewards, gamma):
    """All discounted tails in log2(T) doubling passes, in float64."""
    G, k = np.array(rewards, dtype=np.float64), 1
    while k < len(G):
        G[:-k] += float(gamma) ** k * G[k:]
        k *= 2
    return G


def discounted_returns(rewards, gamma):
    return scan(rewards, gamma).astype(np.float32)


def incremental_mean(mean, value, count):
    return np.average([mean, value], weights=[count - 1, 1])


def n_step_return(rewards, tail_value, gamma):
    x = np.append(np.asarray(rewards, dtype=np.float64), tail_value)
    return x @ float(gamma) ** np.arange(len(x))
