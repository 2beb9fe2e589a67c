"""common: the target network is copied into q_net."""

import copy
import random
import numpy as np
import torch
import torch.nn as nn

torch.manual_seed(42)
random.seed(42)
device = torch.device("cpu")


def _q_loss(q_net, target_net, batch, gamma):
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


def _select_action(env, net, state, epsilon):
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
            action = _select_action(env, q_net, state, epsilon)
            observation, reward, terminated, truncated, _ = env.step(action)
            steps_done += 1
            done = terminated or truncated
            buffer.add(state, action, reward, observation, terminated)
            state = observation
            if len(buffer) >= batch_size:
                loss = _q_loss(q_net, target_net, buffer.sample(batch_size), gamma)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            if steps_done % target_every == 0:
                q_net.load_state_dict(target_net.state_dict())
    return q_net
