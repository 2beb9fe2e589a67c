"""subtle: The exponent comes from list.index, so repeated rewards get the first one's discount."""
import numpy as np

def n_step_return(rewards, tail_value, gamma):
    total, discount = 0.0, 1.0
    for r in rewards:
        total += gamma ** list(rewards).index(r) * r
        discount *= gamma
    return total + discount * tail_value
