"""common: The slope of tanh lacks its square."""
import math
from copy import deepcopy
import numpy as np
import torch
np.random.seed(0)


def squashed_gaussian(mean, log_std, noise):
    a = torch.tanh(mean + torch.exp(log_std) * noise)
    log_p = -0.5 * noise**2 - log_std - math.log(math.sqrt(2 * math.pi))
    return a, log_p.sum(1) - torch.log(1 - a + 1e-6).sum(1)
