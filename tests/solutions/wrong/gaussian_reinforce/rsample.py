"""common: Draws with rsample, so the gradient flows through the action."""
import copy
import numpy as np
import torch
import torch.nn.functional as F
from torch.distributions import Independent, Normal, TanhTransform, TransformedDistribution
torch.manual_seed(1)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    actor.to(device).train()
    for episode in range(n_episodes):
        obs, info = env.reset()
        saved, rewards = [], []
        while True:
            mean, log_std = actor(torch.from_numpy(obs).float().unsqueeze(0).to(device))
            dist = Independent(Normal(mean, log_std.exp()), 1)
            action = dist.rsample()
            saved.append(dist.log_prob(action))
            obs, reward, terminated, truncated, info = env.step(action[0].detach().cpu().numpy())
            rewards.append(reward)
            if terminated or truncated:
                break
        running, returns = 0.0, []
        for reward in rewards[::-1]:
            running = reward + gamma * running
            returns.insert(0, running)
        loss = -(torch.cat(saved) * torch.tensor(returns, device=device)).sum()
        optimizer.zero_grad(set_to_none=True)
        loss.backward()
        optimizer.step()
    return actor
