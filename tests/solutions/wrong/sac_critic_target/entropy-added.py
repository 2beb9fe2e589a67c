"""common: Adds alpha times the log-probability."""
import math
from copy import deepcopy
import numpy as np
import torch
np.random.seed(0)


def squashed_gaussian(mean, log_std, noise):
    a = torch.tanh(mean + torch.exp(log_std) * noise)
    log_p = -0.5 * noise**2 - log_std - math.log(math.sqrt(2 * math.pi))
    return a, log_p.sum(1) - torch.log(1 - a.pow(2) + 1e-6).sum(1)


def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    S, A, R, S2, D = batch
    mean, log_std = actor(S2)
    a, log_p = squashed_gaussian(mean, log_std, noise)
    v = torch.min(target_critic_1(S2, a), target_critic_2(S2, a)).flatten() + alpha * log_p
    return (R + (1 - D) * gamma * v).detach()
