"""subtle: the gradient's norm is clipped at 10."""

import copy
import torch
import torch.nn.functional as F


def _q_loss(q_net, target_net, batch, gamma):
    obs, actions, rewards, next_obs, dones = batch
    with torch.no_grad():
        target_max, _ = target_net(next_obs).max(dim=1)
        td_target = rewards + gamma * target_max * (1 - dones)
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
            loss = _q_loss(q_net, target_network, data, gamma)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(q_net.parameters(), 10.0)
            optimizer.step()

        if global_step % target_every == 0:
            for target_param, param in zip(target_network.parameters(), q_net.parameters()):
                target_param.data.copy_(param.data)
    return q_net
