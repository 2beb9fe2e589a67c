"""Single-file continuous control."""

import copy
import math

import torch
import torch.nn.functional as F
from torch.distributions import Independent, Normal


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    for episode in range(n_episodes):
        obs, actions, rewards = [], [], []
        ob, _ = env.reset()
        done = False
        while not done:
            obs.append(torch.tensor(ob))
            with torch.no_grad():
                mean, log_std = actor(obs[-1].view(1, -1))
                action = torch.normal(mean, log_std.exp()).view(-1)
            ob, reward, termination, truncation, _ = env.step(action.numpy().copy())
            actions.append(action)
            rewards.append(float(reward))
            done = termination or truncation
        returns = torch.zeros(len(rewards))
        running = 0.0
        for t in reversed(range(len(rewards))):
            returns[t] = running = rewards[t] + gamma * running
        mean, log_std = actor(torch.stack(obs))
        logprobs = Independent(Normal(mean, log_std.exp()), 1).log_prob(torch.stack(actions))
        loss = -(logprobs * returns).sum()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return actor


def soft_update(target_net, net, tau):
    for param, target_param in zip(net.parameters(), target_net.parameters()):
        target_param.data.copy_(tau * param.data + (1 - tau) * target_param.data)


def ddpg(env, actor, critic, actor_optimizer, critic_optimizer, buffer, n_steps, batch_size,
         sigma, tau, gamma, rng):
    target_actor, qf_target = copy.deepcopy(actor), copy.deepcopy(critic)
    low, high = env.action_space.low, env.action_space.high
    obs, _ = env.reset()
    for global_step in range(n_steps):
        obs = obs.copy()
        with torch.no_grad():
            mu = actor(torch.Tensor(obs).view(1, -1)).view(-1)
            noisy = mu + sigma * torch.randn_like(mu)
            action = noisy.numpy().clip(low, high)
        next_obs, reward, termination, truncation, infos = env.step(action)
        buffer.add(obs, action, reward, next_obs.copy(), termination)
        obs = next_obs
        if termination or truncation:
            obs, _ = env.reset()

        if len(buffer) >= batch_size:
            b_obs, b_actions, b_rewards, b_next, b_dones = buffer.sample(batch_size)
            with torch.no_grad():
                qf_next = qf_target(b_next, target_actor(b_next)).view(-1)
                next_q_value = b_rewards + (1 - b_dones) * gamma * qf_next
            qf_loss = F.mse_loss(critic(b_obs, b_actions).view(-1), next_q_value)
            critic_optimizer.zero_grad()
            qf_loss.backward()
            critic_optimizer.step()

            actor_loss = -critic(b_obs, actor(b_obs)).mean()
            actor_optimizer.zero_grad()
            actor_loss.backward()
            actor_optimizer.step()

            soft_update(target_actor, actor, tau)
            soft_update(qf_target, critic, tau)
    return actor, critic


def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    obs, actions, rewards, next_obs, dones = batch
    with torch.no_grad():
        eps = (noise * sigma).clamp(-noise_clip, noise_clip)
        next_actions = (target_actor(next_obs) + eps).clamp(-max_action, max_action)
        qf1_next = target_critic_1(next_obs, next_actions)
        qf2_next = target_critic_2(next_obs, next_actions)
        qf_next = torch.min(qf1_next, qf2_next).view(-1)
        return rewards.flatten() + (1 - dones.flatten()) * gamma * qf_next


def squashed_gaussian(mean, log_std, noise):
    normal = Normal(mean, log_std.exp())
    x_t = normal.loc + normal.scale * noise
    log_prob = normal.log_prob(x_t).sum(-1)
    log_prob = log_prob - (2 * (math.log(2) - x_t - F.softplus(-2 * x_t))).sum(-1)
    return torch.tanh(x_t), log_prob


def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    obs, actions, rewards, next_obs, dones = batch
    with torch.no_grad():
        mean, log_std = actor(next_obs)
        next_actions, log_pi = squashed_gaussian(mean, log_std, noise)
        qf1_next = target_critic_1(next_obs, next_actions).view(-1)
        qf2_next = target_critic_2(next_obs, next_actions).view(-1)
        qf_next = torch.min(qf1_next, qf2_next) - alpha * log_pi
        return rewards + (1 - dones) * gamma * qf_next


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    mean, log_std = actor(states)
    pi, log_pi = squashed_gaussian(mean, log_std, noise)
    qf_pi = torch.min(critic_1(states, pi), critic_2(states, pi)).view(-1)
    return (alpha * log_pi - qf_pi).mean()
