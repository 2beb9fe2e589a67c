"""common: The entropy is added to the loss."""

import numpy as np
import torch
import torch.nn.functional as F
from torch.distributions import Categorical


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = torch.tensor(rewards + gamma * next_values * (1 - terminated) - values).float()
    result, running = torch.zeros_like(deltas), 0.0
    for t in range(len(deltas) - 1, -1, -1):
        running = deltas[t] + gamma * lam * running * float(not (terminated[t] or truncated[t]))
        result[t] = running
    return result


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    ratio = (log_probs - old_log_probs.detach()).exp()
    return torch.max(-advantages * ratio, -advantages * ratio.clamp(1 - clip, 1 + clip)).mean()


def ppo(
    env, actor, critic, optimizer, n_iterations, n_steps, n_epochs, gamma, lam, clip, entropy_coef, rng
):
    obs, _ = env.reset()
    for _ in range(n_iterations):
        rows = []
        for _ in range(n_steps):
            x = torch.from_numpy(obs)
            with torch.no_grad():
                policy = Categorical(logits=actor(x))
                action = policy.sample()
                obs, reward, terminated, truncated, _ = env.step(action.item())
                values = critic(x).item(), critic(torch.from_numpy(obs)).item()
                rows.append((x, action, policy.log_prob(action), reward, *values, terminated, truncated))
            if terminated or truncated:
                obs, _ = env.reset()
        columns = list(zip(*rows))
        states, actions, old = map(torch.stack, columns[:3])
        advantages = torch.as_tensor(gae(*map(np.array, columns[3:]), gamma, lam)).float()
        returns = advantages + torch.tensor(columns[4])
        for _ in range(n_epochs):
            policy = Categorical(probs=F.softmax(actor(states), dim=-1))
            loss = ppo_clip_loss(policy.log_prob(actions), old, advantages, clip)
            loss += F.mse_loss(critic(states).squeeze(-1), returns)
            loss += entropy_coef * policy.entropy().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return actor, critic
