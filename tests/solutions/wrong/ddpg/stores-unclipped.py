"""common: Clips the action for the environment, and stores it unclipped."""
import math
from copy import deepcopy
import numpy as np
import torch
np.random.seed(0)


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
            b = np.minimum(np.maximum(a, env.action_space.low), env.action_space.high)
            s2, r, terminated, truncated, _ = env.step(b)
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
