"""common: Moves by 1 - tau."""
import copy
import numpy as np
import torch
import torch.nn.functional as F
from torch.distributions import Independent, Normal, TanhTransform, TransformedDistribution
torch.manual_seed(1)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@torch.no_grad()
def soft_update(target_net, net, tau):
    for target, source in zip(target_net.parameters(), net.parameters()):
        target.lerp_(source, 1 - tau)
