"""common: The gradients are never cleared."""

import copy

import torch
import torch.nn.functional as F


def dqn_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, d = batch
    q = q_net(s).gather(1, a.unsqueeze(1))
    future = torch.zeros(len(s))
    live = d == 0
    future[live] = target_net(s2[live]).max(1).values.detach()
    return F.mse_loss(q, (r + gamma * future).unsqueeze(1))


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    target = copy.deepcopy(q_net).eval()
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
                    action = q_net(torch.FloatTensor(obs).unsqueeze(0)).argmax().item()
                q_net.train()
            new_obs, reward, terminated, truncated, _ = env.step(action)
            buffer.add(obs, action, reward, new_obs, float(terminated))
            obs, done = new_obs, terminated or truncated
            steps += 1
            if len(buffer) >= batch_size:
                dqn_loss(q_net, target, buffer.sample(batch_size), gamma).backward()
                optimizer.step()
            if steps % target_every == 0:
                target.load_state_dict(q_net.state_dict())
    return q_net
