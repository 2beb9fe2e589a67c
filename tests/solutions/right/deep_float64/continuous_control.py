"""Continuous control, written out from the formulas."""

import copy

import numpy as np
import torch

LOG_ROOT_2PI = float(0.5 * np.log(2 * np.pi))


def to_tensor(x):
    return torch.from_numpy(np.array(x, dtype=np.float32))


def to_array(x):
    return x.detach().numpy().astype(np.float64)


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    for _ in range(n_episodes):
        s, _ = env.reset()
        path, over = [], False
        while not over:
            x = to_tensor(s)
            mu, log_sd = map(to_array, actor(x))
            a = rng.normal(mu, np.exp(log_sd))
            s, r, terminated, truncated, _ = env.step(a.copy())
            path.append((x, torch.from_numpy(a), float(r)))
            over = terminated or truncated
        G, loss = 0.0, 0.0
        for x, a, r in reversed(path):
            G = r + gamma * G
            mu, log_sd = (out.double() for out in actor(x))
            z = (a - mu) / log_sd.exp()
            loss = loss - G * (-0.5 * z**2 - log_sd - LOG_ROOT_2PI).sum()
        actor.zero_grad()
        loss.backward()
        optimizer.step()
    return actor


def soft_update(target_net, net, tau):
    for old, new in zip(target_net.parameters(), net.parameters()):
        mixed = (1 - tau) * to_array(old) + tau * to_array(new)
        old.data = torch.tensor(mixed, dtype=old.dtype)


def ddpg(env, actor, critic, actor_optimizer, critic_optimizer, buffer, n_steps, batch_size,
         sigma, tau, gamma, rng):
    slow_actor, slow_critic = copy.deepcopy(actor), copy.deepcopy(critic)
    s = None
    for _ in range(n_steps):
        if s is None:
            s = np.array(env.reset()[0])
        a = to_array(actor(to_tensor(s)))
        a = a + np.random.normal(0.0, sigma, size=a.shape)
        a = np.minimum(np.maximum(a, env.action_space.low), env.action_space.high)
        s2, r, terminated, truncated, _ = env.step(a)
        buffer.add(s, a.astype(np.float32), r, np.array(s2), terminated)
        s = None if terminated or truncated else np.array(s2)
        if len(buffer) >= batch_size:
            S, A, R, S2, ends = buffer.sample(batch_size)
            ahead = to_array(slow_critic(S2, slow_actor(S2)))[:, 0]
            y = torch.from_numpy(to_array(R) + gamma * (1 - to_array(ends)) * ahead)
            critic.zero_grad()
            (critic(S, A)[:, 0].double() - y).pow(2).mean().backward()
            critic_optimizer.step()
            actor.zero_grad()
            (-critic(S, actor(S)).double().sum() / len(S)).backward()
            actor_optimizer.step()
            soft_update(slow_critic, critic, tau)
            soft_update(slow_actor, actor, tau)
    return actor, critic


def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    _, _, R, S2, ends = batch
    jitter = np.clip(sigma * to_array(noise), -noise_clip, noise_clip)
    A2 = to_tensor(np.clip(to_array(target_actor(S2)) + jitter, -max_action, max_action))
    q1, q2 = to_array(target_critic_1(S2, A2)), to_array(target_critic_2(S2, A2))
    y = to_array(R)
    for i in range(len(y)):
        if not ends[i]:
            y[i] += gamma * min(q1[i, 0], q2[i, 0])
    return torch.from_numpy(y)


def squashed_gaussian(mean, log_std, noise):
    mu, log_sd, z = mean.double(), log_std.double(), noise.double()
    u = mu + log_sd.exp() * z
    log_density = -0.5 * z**2 - log_sd - LOG_ROOT_2PI + 2 * torch.log(torch.cosh(u))
    return torch.tanh(u).to(mean.dtype), log_density.sum(1).to(mean.dtype)


def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    _, _, R, S2, ends = batch
    mu, log_sd = actor(S2)
    A2, log_p = squashed_gaussian(mu.data, log_sd.data, noise)
    q = np.minimum(to_array(target_critic_1(S2, A2)), to_array(target_critic_2(S2, A2)))[:, 0]
    soft = q - alpha * to_array(log_p)
    return to_tensor(to_array(R) + gamma * (1 - to_array(ends)) * soft)


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    A, log_p = squashed_gaussian(*actor(states), noise)
    q1, q2 = critic_1(states, A).double(), critic_2(states, A).double()
    total = 0.0
    for i in range(len(states)):
        total = total + alpha * log_p[i].double() - min(q1[i, 0], q2[i, 0])
    return total / len(states)
