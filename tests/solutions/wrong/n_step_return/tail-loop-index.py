"""common: The tail is discounted with the last loop index, n - 1."""


def n_step_return(rewards, tail_value, gamma):
    total = 0.0
    for k, r in enumerate(rewards):
        total += gamma**k * r
    return total + gamma ** k * tail_value
