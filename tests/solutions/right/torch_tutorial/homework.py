"""As tutorials write it: a device, a seed, modes, distributions, and torch's own draws."""

import copy
import random
from collections import deque

import numpy as np
import torch
import torch.nn.functional as F
from torch.distributions import Categorical

torch.manual_seed(0)
random.seed(0)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self.memory = deque(maxlen=capacity)

    def add(self, state, action, reward, next_state, terminated):
        self.memory.append((torch.tensor(state), action, reward, torch.tensor(next_state), terminated))

    def __len__(self):
        return len(self.memory)

    def sample(self, batch_size):
        s, a, r, s2, d = zip(*random.sample(self.memory, batch_size))
        return (
            torch.stack(s).to(device),
            torch.LongTensor(a).to(device),
            torch.FloatTensor(r).to(device),
            torch.stack(s2).to(device),
            torch.FloatTensor(d).to(device),
        )


def dqn_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, d = (part.to(device) for part in batch)
    q = q_net(s).gather(1, a.unsqueeze(1))
    future = torch.zeros(len(s), device=device)
    live = d == 0
    future[live] = target_net(s2[live]).max(1).values.detach()
    return F.mse_loss(q, (r + gamma * future).unsqueeze(1))


def double_dqn_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, d = batch
    both = q_net(torch.cat([s, s2]))
    best = both[len(s) :].argmax(1, keepdim=True)
    future = target_net(s2).gather(1, best).squeeze(1)
    return F.mse_loss(both[range(len(s)), a], (r + gamma * future * (1 - d)).detach())


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    q_net = q_net.to(device)
    target = copy.deepcopy(q_net).to(device).eval()
    target.requires_grad_(False)
    steps = 0
    while steps < n_steps:
        obs, _ = env.reset()
        done = False
        while not done and steps < n_steps:
            if torch.rand(1).item() < epsilon:
                action = env.action_space.sample()
            else:
                q_net.eval()
                with torch.inference_mode():
                    action = q_net(torch.FloatTensor(obs).unsqueeze(0).to(device)).argmax().item()
                q_net.train()
            new_obs, reward, terminated, truncated, _ = env.step(action)
            buffer.add(obs, action, reward, new_obs, float(terminated))
            obs, done = new_obs, terminated or truncated
            steps += 1
            if len(buffer) >= batch_size:
                dqn_loss(q_net, target, buffer.sample(batch_size), gamma).backward()
                optimizer.step()
                optimizer.zero_grad(set_to_none=False)
            if steps % target_every == 0:
                target.load_state_dict(q_net.state_dict())
    return q_net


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
    actor.to(device), critic.to(device)
    obs, _ = env.reset()
    for _ in range(n_iterations):
        rows = []
        for _ in range(n_steps):
            x = torch.from_numpy(obs).to(device)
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
            loss -= entropy_coef * policy.entropy().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return actor, critic
