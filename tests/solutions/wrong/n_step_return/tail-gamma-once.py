"""common: The tail is discounted by gamma, not gamma**n."""
import numpy as np

def n_step_return(rewards, tail_value, gamma):
    total, discount = 0.0, 1.0
    for r in rewards:
        total += discount * r
        discount *= gamma
    return total + gamma * tail_value
