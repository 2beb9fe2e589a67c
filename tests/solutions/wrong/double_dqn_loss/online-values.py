"""common: The network that learns also values the next action."""

import torch
import torch.nn.functional as F


def double_dqn_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, d = batch
    both = q_net(torch.cat([s, s2]))
    best = both[len(s) :].argmax(1, keepdim=True)
    future = q_net(s2).gather(1, best).squeeze(1)
    return F.mse_loss(both[range(len(s)), a], (r + gamma * future * (1 - d)).detach())
