"""common: The critics get a detached action."""
import math
from copy import deepcopy
import numpy as np
import torch
np.random.seed(0)


def squashed_gaussian(mean, log_std, noise):
    a = torch.tanh(mean + torch.exp(log_std) * noise)
    log_p = -0.5 * noise**2 - log_std - math.log(math.sqrt(2 * math.pi))
    return a, log_p.sum(1) - torch.log(1 - a.pow(2) + 1e-6).sum(1)


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    mean, log_std = actor(states)
    a, log_p = squashed_gaussian(mean, log_std, noise)
    a = a.detach()
    q1, q2 = critic_1(states, a), critic_2(states, a)
    return alpha * log_p.mean() - torch.where(q1 < q2, q1, q2).mean()
