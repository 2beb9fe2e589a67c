"""common: Draws noise of its own."""
import copy
import numpy as np
import torch
import torch.nn.functional as F
from torch.distributions import Independent, Normal, TanhTransform, TransformedDistribution
torch.manual_seed(1)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@torch.no_grad()
def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    _, _, r, s2, d = (x.to(device) for x in batch)
    a2 = target_actor.eval()(s2) + torch.clamp(torch.randn(noise.shape) * sigma, -noise_clip, noise_clip)
    a2 = a2.clamp_(-max_action, max_action)
    both = torch.cat([target_critic_1(s2, a2), target_critic_2(s2, a2)], dim=1)
    return torch.where(d.bool(), r, r + gamma * both.min(dim=1).values)
