"""Single-file DQN."""

import copy

import numpy as np
import torch
import torch.nn.functional as F


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self.capacity = capacity
        self.pos = 0
        self.full = False
        self.obs = None

    def add(self, state, action, reward, next_state, terminated):
        if self.obs is None:
            self.obs = np.zeros((self.capacity, len(state)), dtype=np.float32)
            self.next_obs = np.zeros_like(self.obs)
            self.actions = np.zeros(self.capacity, dtype=np.int64)
            self.rewards = np.zeros(self.capacity, dtype=np.float32)
            self.dones = np.zeros(self.capacity, dtype=np.float32)
        self.obs[self.pos] = state
        self.next_obs[self.pos] = next_state
        self.actions[self.pos] = action
        self.rewards[self.pos] = reward
        self.dones[self.pos] = terminated
        self.pos += 1
        if self.pos == self.capacity:
            self.full = True
            self.pos = 0

    def __len__(self):
        return self.capacity if self.full else self.pos

    def sample(self, batch_size):
        inds = torch.randint(len(self), (batch_size,)).numpy()
        data = (self.obs, self.actions, self.rewards, self.next_obs, self.dones)
        return tuple(torch.from_numpy(x[inds]) for x in data)


def dqn_loss(q_net, target_net, batch, gamma):
    obs, actions, rewards, next_obs, dones = batch
    with torch.no_grad():
        target_max, _ = target_net(next_obs).max(dim=1)
        td_target = rewards + gamma * target_max * (1 - dones)
    old_val = q_net(obs).gather(1, actions.view(-1, 1)).view(-1)
    return F.mse_loss(td_target, old_val)


def double_dqn_loss(q_net, target_net, batch, gamma):
    obs, actions, rewards, next_obs, dones = batch
    with torch.no_grad():
        next_actions = q_net(next_obs).argmax(dim=1, keepdim=True)
        next_q = target_net(next_obs).gather(1, next_actions).view(-1)
        td_target = rewards + gamma * next_q * (1 - dones)
    old_val = q_net(obs).gather(1, actions.view(-1, 1)).view(-1)
    return F.mse_loss(td_target, old_val)


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    target_network = copy.deepcopy(q_net)
    obs, _ = env.reset()
    for global_step in range(1, n_steps + 1):
        obs = obs.copy()
        if torch.rand(()).item() < epsilon:
            action = torch.randint(int(env.action_space.n), ()).item()
        else:
            with torch.no_grad():
                action = q_net(torch.Tensor(obs).view(1, -1)).argmax(dim=1).item()
        next_obs, reward, termination, truncation, infos = env.step(action)
        buffer.add(obs, action, reward, next_obs, termination)
        obs = next_obs
        if termination or truncation:
            obs, _ = env.reset()

        if len(buffer) >= batch_size:
            data = buffer.sample(batch_size)
            loss = dqn_loss(q_net, target_network, data, gamma)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

        if global_step % target_every == 0:
            for target_param, param in zip(target_network.parameters(), q_net.parameters()):
                target_param.data.copy_(param.data)
    return q_net
