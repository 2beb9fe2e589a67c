"""common: Rewards of shape (B,) meet values of shape (B, 1)."""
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
        y = r + gamma * (1 - d) * critic_targ(s2, actor_targ(s2))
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
