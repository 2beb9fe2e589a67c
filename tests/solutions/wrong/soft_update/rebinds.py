"""common: Assigns to the loop variable, so nothing changes."""
import math
from copy import deepcopy
import numpy as np
import torch
np.random.seed(0)


def soft_update(target_net, net, tau):
    for p, q in zip(target_net.parameters(), net.parameters()):
        p = tau * q.data + (1.0 - tau) * p.data
    return target_net
