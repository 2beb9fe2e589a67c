"""common: The target keeps its gradient."""

import torch
import torch.nn.functional as F


def dqn_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, d = batch
    q = q_net(s).gather(1, a.unsqueeze(1))
    future = torch.zeros(len(s))
    live = d == 0
    future[live] = target_net(s2[live]).max(1).values
    return F.mse_loss(q, (r + gamma * future).unsqueeze(1))
