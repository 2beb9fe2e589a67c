"""DQN, after the PyTorch tutorial."""

import copy
import random
from collections import deque, namedtuple

import numpy as np
import torch
import torch.nn as nn

torch.manual_seed(42)
random.seed(42)
device = torch.device("cpu")
Transition = namedtuple("Transition", ("state", "action", "reward", "next_state", "done"))


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self.memory = deque([], maxlen=capacity)

    def add(self, state, action, reward, next_state, terminated):
        state = torch.tensor(state, device=device)
        next_state = torch.tensor(next_state, device=device)
        self.memory.append(
            Transition(state, int(action), float(reward), next_state, bool(terminated))
        )

    def __len__(self):
        return len(self.memory)

    def sample(self, batch_size):
        transitions = random.sample(self.memory, batch_size)
        batch = Transition(*zip(*transitions))
        return (
            torch.stack(batch.state),
            torch.tensor(batch.action, dtype=torch.long, device=device),
            torch.tensor(batch.reward, dtype=torch.float32, device=device),
            torch.stack(batch.next_state),
            torch.tensor(batch.done, dtype=torch.float32, device=device),
        )


def dqn_loss(q_net, target_net, batch, gamma):
    states, actions, rewards, next_states, dones = (x.to(device) for x in batch)
    mask = dones == 0
    state_action_values = q_net(states).gather(1, actions.unsqueeze(1))
    next_values = torch.zeros(len(states), device=device)
    if mask.any():
        with torch.no_grad():
            next_values[mask] = target_net(next_states[mask]).max(1).values
    expected = next_values * gamma + rewards
    criterion = nn.MSELoss()
    return criterion(state_action_values, expected.unsqueeze(1))


def double_dqn_loss(q_net, target_net, batch, gamma):
    states, actions, rewards, next_states, dones = (x.to(device) for x in batch)
    state_action_values = q_net(states).gather(1, actions.unsqueeze(1))
    with torch.no_grad():
        best = q_net(next_states).max(1).indices.unsqueeze(1)
        next_values = target_net(next_states).gather(1, best).squeeze(1)
        next_values[dones.bool()] = 0.0
    expected = next_values * gamma + rewards
    return nn.MSELoss()(state_action_values, expected.unsqueeze(1))


def select_action(env, net, state, epsilon):
    if random.random() < epsilon:
        return int(env.action_space.sample())
    with torch.no_grad():
        return net(torch.tensor(state, device=device).unsqueeze(0)).max(1).indices.item()


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    q_net = q_net.to(device)
    target_net = copy.deepcopy(q_net).to(device)
    target_net.eval()
    steps_done = 0
    while steps_done < n_steps:
        state, info = env.reset()
        done = False
        while not done and steps_done < n_steps:
            state = np.array(state)
            action = select_action(env, q_net, state, epsilon)
            observation, reward, terminated, truncated, _ = env.step(action)
            steps_done += 1
            done = terminated or truncated
            buffer.add(state, action, reward, observation, terminated)
            state = observation
            if len(buffer) >= batch_size:
                loss = dqn_loss(q_net, target_net, buffer.sample(batch_size), gamma)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            if steps_done % target_every == 0:
                target_net.load_state_dict(q_net.state_dict())
    return q_net
