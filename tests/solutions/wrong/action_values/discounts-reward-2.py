"""common: The reward is discounted as well."""

import numpy as np


def action_values(P, R, V, gamma):
    return gamma * (R + P @ V)
