"""common: Rewards are discounted in reverse order."""
import numpy as np

def n_step_return(rewards, tail_value, gamma):
    total, discount = 0.0, 1.0
    for r in reversed(rewards):
        total += discount * r
        discount *= gamma
    return total + discount * tail_value
