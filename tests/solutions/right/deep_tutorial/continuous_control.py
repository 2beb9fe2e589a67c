"""Continuous control, after the PyTorch examples."""

import copy
import random
from collections import deque, namedtuple
from itertools import count

import numpy as np
import torch
import torch.nn.functional as F
from torch.distributions import Normal

torch.manual_seed(1)
device = torch.device("cpu")
Batch = namedtuple("Batch", "state action reward next_state done")


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    actor = actor.to(device)
    for i_episode in range(n_episodes):
        saved_log_probs, rewards = [], []
        state, _ = env.reset()
        for t in count():
            mean, log_std = actor(torch.tensor(state).to(device))
            m = Normal(mean, log_std.exp())
            action = m.sample()
            saved_log_probs.append(m.log_prob(action).sum())
            state, reward, terminated, truncated, _ = env.step(action.cpu().numpy().copy())
            rewards.append(float(reward))
            if terminated or truncated:
                break
        R = 0.0
        returns = deque()
        for r in rewards[::-1]:
            R = r + gamma * R
            returns.appendleft(R)
        returns = torch.tensor(list(returns), device=device)
        policy_loss = -(torch.stack(saved_log_probs) * returns).sum()
        optimizer.zero_grad()
        policy_loss.backward()
        optimizer.step()
    return actor


def soft_update(target_net, net, tau):
    target_state = target_net.state_dict()
    for key, value in net.named_parameters(remove_duplicate=False):
        target_state[key] = value.detach() * tau + target_state[key] * (1 - tau)
    target_net.load_state_dict(target_state)


def ddpg(env, actor, critic, actor_optimizer, critic_optimizer, buffer, n_steps, batch_size,
         sigma, tau, gamma, rng):
    target_actor = copy.deepcopy(actor).to(device).eval()
    target_critic = copy.deepcopy(critic).to(device).eval()
    state = np.array(env.reset()[0])
    for step in range(n_steps):
        actor.eval()
        with torch.no_grad():
            mu = actor(torch.tensor(state).to(device)).cpu().numpy()
        actor.train()
        noise = np.array([random.gauss(0, sigma) for _ in mu])
        action = np.clip(mu + noise, env.action_space.low, env.action_space.high)
        action = action.astype(np.float32)
        observation, reward, terminated, truncated, _ = env.step(action)
        buffer.add(state, action, reward, np.array(observation), terminated)
        state = np.array(env.reset()[0] if terminated or truncated else observation)
        if len(buffer) < batch_size:
            continue
        b = Batch(*(x.to(device) for x in buffer.sample(batch_size)))
        with torch.no_grad():
            future = target_critic(b.next_state, target_actor(b.next_state)).squeeze(1)
            expected = b.reward + gamma * future.masked_fill(b.done.bool(), 0.0)
        critic_loss = F.mse_loss(critic(b.state, b.action), expected.unsqueeze(1))
        critic_optimizer.zero_grad()
        critic_loss.backward()
        critic_optimizer.step()
        actor_loss = -critic(b.state, actor(b.state)).mean()
        actor_optimizer.zero_grad()
        actor_loss.backward()
        actor_optimizer.step()
        soft_update(target_actor, actor, tau)
        soft_update(target_critic, critic, tau)
    return actor, critic


@torch.no_grad()
def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    b = Batch(*(x.to(device) for x in batch))
    smoothing = (noise.to(device) * sigma).clamp(-noise_clip, noise_clip)
    action = (target_actor(b.next_state) + smoothing).clamp(-max_action, max_action)
    q1 = target_critic_1(b.next_state, action)
    q2 = target_critic_2(b.next_state, action)
    future = torch.min(q1, q2).squeeze(1)
    future[b.done.bool()] = 0.0
    return b.reward + gamma * future


def squashed_gaussian(mean, log_std, noise):
    std = log_std.exp()
    u = mean + std * noise
    action = torch.tanh(u)
    log_prob = Normal(mean, std).log_prob(u) - torch.log(1 - action.pow(2) + 1e-6)
    return action, log_prob.sum(1)


@torch.no_grad()
def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    b = Batch(*(x.to(device) for x in batch))
    action, log_prob = squashed_gaussian(*actor(b.next_state), noise)
    q1 = target_critic_1(b.next_state, action).squeeze(1)
    q2 = target_critic_2(b.next_state, action).squeeze(1)
    soft_value = torch.min(q1, q2) - alpha * log_prob
    return torch.where(b.done.bool(), b.reward, b.reward + gamma * soft_value)


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    states = states.to(device)
    pi, log_pi = squashed_gaussian(*actor(states), noise.to(device))
    min_q = torch.min(critic_1(states, pi), critic_2(states, pi))
    return (alpha * log_pi.unsqueeze(1) - min_q).mean()
