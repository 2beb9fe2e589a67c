"""subtle: The tail is added only if positive."""
import numpy as np

def n_step_return(rewards, tail_value, gamma):
    total, discount = 0.0, 1.0
    for r in rewards:
        total += discount * r
        discount *= gamma
    if tail_value > 0:
        total += discount * tail_value
    return total
