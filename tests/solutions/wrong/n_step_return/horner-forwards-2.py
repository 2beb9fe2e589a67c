"""common: The nested sum runs forwards, so the rewards are discounted in reverse order."""
import numpy as np


def n_step_return(rewards, tail_value, gamma):
    total = 0.0
    for k, r in enumerate(rewards):
        total = r + gamma * total
    return total + gamma**len(rewards) * tail_value
