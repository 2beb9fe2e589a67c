"""common: The powers on the rewards start at one."""
import numpy as np


def n_step_return(rewards, tail_value, gamma):
    total = 0.0
    for k, r in enumerate(rewards, 1):
        total += gamma**k * r
    return total + gamma**len(rewards) * tail_value
