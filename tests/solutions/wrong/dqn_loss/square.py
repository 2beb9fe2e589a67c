"""common: Values of shape (B, 1) are compared with targets of shape (B,)."""

import torch


def dqn_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, d = batch
    q = q_net(s).gather(1, a.unsqueeze(1))
    future = torch.zeros(len(s))
    live = d == 0
    future[live] = target_net(s2[live]).max(1).values.detach()
    return ((q - (r + gamma * future)) ** 2).mean()
