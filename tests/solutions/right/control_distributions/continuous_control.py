"""In the manner of library code: a device, torch's own draws, distributions and frozen critics."""

import copy

import numpy as np
import torch
import torch.nn.functional as F
from torch.distributions import Independent, Normal, TanhTransform, TransformedDistribution

torch.manual_seed(1)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def set_trainable(net, flag):
    for p in net.parameters():
        p.requires_grad = flag


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    actor.to(device).train()
    for episode in range(n_episodes):
        obs, info = env.reset()
        saved, rewards = [], []
        while True:
            mean, log_std = actor(torch.from_numpy(obs).float().unsqueeze(0).to(device))
            dist = Independent(Normal(mean, log_std.exp()), 1)
            action = dist.sample()
            saved.append(dist.log_prob(action))
            obs, reward, terminated, truncated, info = env.step(action[0].cpu().numpy())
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


@torch.no_grad()
def soft_update(target_net, net, tau):
    for target, source in zip(target_net.parameters(), net.parameters()):
        target.lerp_(source, tau)


def ddpg(env, actor, critic, actor_optimizer, critic_optimizer, buffer, n_steps, batch_size, sigma,
         tau, gamma, rng):
    actor, critic = actor.to(device), critic.to(device)
    actor_targ, critic_targ = copy.deepcopy(actor).eval(), copy.deepcopy(critic).eval()
    set_trainable(actor_targ, False)
    set_trainable(critic_targ, False)
    low, high = torch.as_tensor(env.action_space.low), torch.as_tensor(env.action_space.high)
    obs, _ = env.reset()
    for t in range(n_steps):
        actor.eval()
        with torch.no_grad():
            mu = actor(torch.as_tensor(obs, dtype=torch.float32, device=device)[None])[0]
            action = torch.clamp(mu + sigma * torch.randn_like(mu), low, high).cpu().numpy()
        actor.train()
        next_obs, reward, terminated, truncated, _ = env.step(action)
        buffer.add(obs, action, reward, next_obs, float(terminated))
        obs = env.reset()[0] if terminated or truncated else next_obs
        if len(buffer) < batch_size:
            continue
        s, a, r, s2, d = (x.to(device) for x in buffer.sample(batch_size))
        y = r.unsqueeze(1) + gamma * (1 - d.unsqueeze(1)) * critic_targ(s2, actor_targ(s2))
        critic_optimizer.zero_grad()
        F.mse_loss(critic(s, a), y).backward()
        critic_optimizer.step()
        set_trainable(critic, False)
        actor_optimizer.zero_grad()
        (-critic(s, actor(s)).mean()).backward()
        actor_optimizer.step()
        set_trainable(critic, True)
        soft_update(critic_targ, critic, tau)
        soft_update(actor_targ, actor, tau)
    return actor, critic


@torch.no_grad()
def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    _, _, r, s2, d = (x.to(device) for x in batch)
    a2 = target_actor.eval()(s2) + torch.clamp(noise * sigma, -noise_clip, noise_clip)
    a2 = a2.clamp_(-max_action, max_action)
    both = torch.cat([target_critic_1(s2, a2), target_critic_2(s2, a2)], dim=1)
    return torch.where(d.bool(), r, r + gamma * both.min(dim=1).values)


def squashed_gaussian(mean, log_std, noise):
    base = Normal(mean, log_std.exp())
    dist = TransformedDistribution(base, [TanhTransform()])
    actions = torch.tanh(mean + base.scale * noise)
    return actions, dist.log_prob(actions).sum(dim=-1)


@torch.no_grad()
def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    _, _, r, s2, d = batch
    a2, logp = squashed_gaussian(*actor(s2), noise)
    q = torch.min(target_critic_1(s2, a2), target_critic_2(s2, a2)).view(-1)
    return r + gamma * (1 - d) * (q - alpha * logp)


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    for critic in (critic_1, critic_2):
        set_trainable(critic, False)
    a, logp = squashed_gaussian(*actor(states.to(device)), noise)
    q = torch.min(critic_1(states, a), critic_2(states, a))
    for critic in (critic_1, critic_2):
        set_trainable(critic, True)
    return (alpha * logp.unsqueeze(1) - q).mean()
