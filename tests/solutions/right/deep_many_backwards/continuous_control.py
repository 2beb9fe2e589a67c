"""Continuous control with frozen critics and accumulated gradients."""

import copy
import logging
from contextlib import contextmanager

import numpy as np
import torch
from torch.distributions import Normal, TransformedDistribution
from torch.distributions.transforms import TanhTransform

log = logging.getLogger(__name__)


@contextmanager
def _frozen(*nets):
    live = [p for net in nets for p in net.parameters() if p.requires_grad]
    for p in live:
        p.requires_grad_(False)
    try:
        yield
    finally:
        for p in live:
            p.requires_grad_(True)


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    for episode in range(n_episodes):
        state, _ = env.reset()
        steps, finished = [], False
        while not finished:
            x = torch.tensor(state)
            with torch.inference_mode():
                mean, log_std = actor(x)
                action = (mean + log_std.exp() * torch.randn_like(mean)).numpy()
            state, reward, terminated, truncated, _ = env.step(action.copy())
            steps.append((x, torch.tensor(action), float(reward)))
            finished = terminated or truncated
        optimizer.zero_grad(set_to_none=True)
        ret = 0.0
        for x, action, reward in reversed(steps):
            ret = reward + gamma * ret
            mean, log_std = actor(x)
            (-ret * Normal(mean, log_std.exp()).log_prob(action).sum()).backward()
        optimizer.step()
        print(f"episode {episode}: {len(steps)} steps, return {ret:.3f}")
    return actor


@torch.no_grad()
def soft_update(target_net, net, tau):
    source = net.state_dict()
    for name, parameter in target_net.named_parameters():
        parameter.lerp_(source[name], tau)


def ddpg(env, actor, critic, actor_optimizer, critic_optimizer, buffer, n_steps, batch_size,
         sigma, tau, gamma, rng):
    actor_targ = copy.deepcopy(actor).requires_grad_(False)
    critic_targ = copy.deepcopy(critic).requires_grad_(False)
    space = env.action_space
    state = np.copy(env.reset()[0])
    for step in range(n_steps):
        with torch.inference_mode():
            greedy = actor(torch.tensor(state)).numpy()
        noise = sigma * rng.standard_normal(greedy.shape)
        action = np.clip(greedy + noise, space.low, space.high).astype(np.float32)
        after, reward, terminated, truncated, _ = env.step(action)
        after = np.copy(after)
        buffer.add(state, action, reward, after, terminated)
        if len(buffer) >= batch_size:
            s, a, r, s2, d = buffer.sample(batch_size)
            backup = r + gamma * (1 - d) * critic_targ(s2, actor_targ(s2))[:, 0]
            critic_optimizer.zero_grad(set_to_none=True)
            for s_i, a_i, y_i in zip(s.chunk(2), a.chunk(2), backup.chunk(2)):
                ((critic(s_i, a_i)[:, 0] - y_i).square().sum() / len(s)).backward()
            critic_optimizer.step()
            with _frozen(critic):
                actor_optimizer.zero_grad(set_to_none=True)
                objective = critic(s, actor(s)).mean()
                objective.neg().backward()
                actor_optimizer.step()
            for slow, fast in ((actor_targ, actor), (critic_targ, critic)):
                soft_update(slow, fast, tau)
            log.debug("step %d: Q %.4f", step, objective.item())
        state = np.copy(env.reset()[0]) if terminated or truncated else after
    return actor, critic


def _smaller(first, second, states, actions):
    return torch.cat([first(states, actions), second(states, actions)], dim=1).amin(1)


def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    _, _, r, s2, d = batch
    with torch.inference_mode():
        a2 = noise.mul(sigma).clamp_(-noise_clip, noise_clip).add_(target_actor(s2))
        a2.clamp_(-max_action, max_action)
        backup = r + gamma * (1 - d) * _smaller(target_critic_1, target_critic_2, s2, a2)
    return backup.clone()


def squashed_gaussian(mean, log_std, noise):
    squash = TanhTransform(cache_size=1)
    policy = TransformedDistribution(Normal(mean, log_std.exp()), [squash])
    actions = squash(torch.addcmul(mean, log_std.exp(), noise))
    return actions, policy.log_prob(actions).sum(-1)


def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    _, _, r, s2, d = batch
    with torch.inference_mode():
        a2, logp = squashed_gaussian(*actor(s2), noise)
        q = _smaller(target_critic_1, target_critic_2, s2, a2)
        backup = r + gamma * (1 - d) * (q - alpha * logp)
    return backup.clone()


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    actions, logp = squashed_gaussian(*actor(states), noise)
    with _frozen(critic_1, critic_2):
        q = _smaller(critic_1, critic_2, states, actions)
    log.debug("entropy estimate %.3f", -logp.mean().item())
    return alpha * logp.mean() - q.mean()


if __name__ == "__main__":
    print(squashed_gaussian(torch.zeros(2, 3), torch.zeros(2, 3), torch.randn(2, 3)))
