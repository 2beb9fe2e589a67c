"""Formulas written out, numpy's draws, `.data`, `detach`, and one `backward` for each term."""

import math
from copy import deepcopy

import numpy as np
import torch

np.random.seed(0)


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    for _ in range(n_episodes):
        steps, done = [], False
        s, _ = env.reset()
        while not done:
            mu, log_sigma = (x.data.numpy() for x in actor(torch.FloatTensor(s)))
            a = mu + np.exp(log_sigma) * np.random.randn(len(mu))
            s2, r, terminated, truncated, _ = env.step(a)
            steps.append((s, a, r))
            s, done = s2, terminated or truncated
        for t, (s, a, _) in enumerate(steps):
            G = sum(gamma**k * step[2] for k, step in enumerate(steps[t:]))
            mu, log_sigma = actor(torch.FloatTensor(s))
            # The constant of the density has no gradient.
            log_pi = -((torch.FloatTensor(a) - mu) ** 2) / (2 * torch.exp(2 * log_sigma)) - log_sigma
            (-G * log_pi.sum()).backward()
        optimizer.step()
        optimizer.zero_grad()
    return actor


def soft_update(target_net, net, tau):
    for p, q in zip(target_net.parameters(), net.parameters()):
        p.data = tau * q.data + (1.0 - tau) * p.data
    return target_net


def ddpg(env, actor, critic, actor_optimizer, critic_optimizer, buffer, n_steps, batch_size, sigma,
         tau, gamma, rng):
    slow_actor, slow_critic = deepcopy(actor), deepcopy(critic)
    taken = 0
    while taken < n_steps:
        s, _ = env.reset()
        done = False
        while not done and taken < n_steps:
            a = actor(torch.FloatTensor(s)).detach().numpy()
            a += rng.normal(0, sigma, size=env.action_space.shape)
            a = np.minimum(np.maximum(a, env.action_space.low), env.action_space.high)
            s2, r, terminated, truncated, _ = env.step(a)
            buffer.add(s, a, r, s2, terminated)
            s, done, taken = s2, terminated or truncated, taken + 1
            if len(buffer) >= batch_size:
                S, A, R, S2, D = buffer.sample(batch_size)
                y = (R + gamma * (1 - D) * slow_critic(S2, slow_actor(S2))[:, 0]).detach()
                critic.zero_grad()
                for i in range(batch_size):
                    ((critic(S[i], A[i])[0] - y[i]) ** 2 / batch_size).backward()
                critic_optimizer.step()
                actor.zero_grad()
                (-critic(S, actor(S)).sum() / batch_size).backward()
                actor_optimizer.step()
                soft_update(slow_actor, actor, tau)
                soft_update(slow_critic, critic, tau)
    return actor, critic


def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    S, A, R, S2, D = batch
    ys = []
    for i in range(len(R)):
        eps = torch.clip(sigma * noise[i], -noise_clip, noise_clip)
        a = torch.clip(target_actor(S2[i]) + eps, -max_action, max_action)
        q = min(target_critic_1(S2[i], a).item(), target_critic_2(S2[i], a).item())
        ys.append(R[i].item() + (0 if D[i] else gamma * q))
    return torch.tensor(ys)


def squashed_gaussian(mean, log_std, noise):
    a = torch.tanh(mean + torch.exp(log_std) * noise)
    log_p = -0.5 * noise**2 - log_std - math.log(math.sqrt(2 * math.pi))
    return a, log_p.sum(1) - torch.log(1 - a.pow(2) + 1e-6).sum(1)


def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    S, A, R, S2, D = batch
    mean, log_std = actor(S2)
    a, log_p = squashed_gaussian(mean, log_std, noise)
    v = torch.min(target_critic_1(S2, a), target_critic_2(S2, a)).flatten() - alpha * log_p
    return (R + (1 - D) * gamma * v).detach()


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    mean, log_std = actor(states)
    a, log_p = squashed_gaussian(mean, log_std, noise)
    q1, q2 = critic_1(states, a), critic_2(states, a)
    return alpha * log_p.mean() - torch.where(q1 < q2, q1, q2).mean()
