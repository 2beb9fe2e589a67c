def discounted_returns(rewards, gamma):
    T = len(rewards)
    G = [0.0] * (T + 1)
    for t in range(T - 1, -1, -1):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:T]


def incremental_mean(mean, value, count):
    return mean + (1 / count) * (value - mean)


def n_step_return(rewards, tail_value, gamma):
    G = 0.0
    for i in range(len(rewards)):
        G += gamma**i * rewards[i]
    return G + gamma ** len(rewards) * tail_value
