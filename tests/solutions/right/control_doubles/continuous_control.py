"""Detours through float64 and numpy, state dictionaries, and gradients from `autograd.grad`."""

import copy
import random

import numpy as np
import torch


def step_on(optimizer, net, loss):
    parameters = list(net.parameters())
    for parameter, gradient in zip(parameters, torch.autograd.grad(loss, parameters)):
        parameter.grad = gradient
    optimizer.step()


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    state, _ = env.reset()
    for _ in range(n_episodes):
        states, actions, rewards, over = [], [], [], False
        while not over:
            with torch.inference_mode():
                mean, log_std = actor(torch.tensor(state))
            action = [random.gauss(m, s) for m, s in zip(mean.tolist(), log_std.exp().tolist())]
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            over = terminated or truncated
        state, _ = env.reset()
        n = len(rewards)
        delays = np.arange(n)[None, :] - np.arange(n)[:, None]
        returns = np.triu(float(gamma) ** np.maximum(delays, 0)) @ np.array(rewards)
        mean, log_std = (x.double() for x in actor(torch.tensor(np.stack(states))))
        policy = torch.distributions.MultivariateNormal(mean, torch.diag_embed((2 * log_std).exp()))
        log_probs = policy.log_prob(torch.tensor(actions, dtype=torch.float64))
        step_on(optimizer, actor, -torch.from_numpy(returns) @ log_probs)
    return actor


def soft_update(target_net, net, tau):
    old, new = target_net.state_dict(), net.state_dict()
    target_net.load_state_dict(
        {key: old[key].double() + tau * (new[key].double() - old[key].double()) for key in old}
    )


def ddpg(env, actor, critic, actor_optimizer, critic_optimizer, buffer, n_steps, batch_size, sigma,
         tau, gamma, rng):
    targets = copy.deepcopy({"actor": actor, "critic": critic})
    space, state = env.action_space, None
    for _ in range(n_steps):
        if state is None:
            state = env.reset()[0]
        mean = np.array(actor(torch.tensor(state)).tolist())
        action = np.clip(rng.multivariate_normal(mean, sigma**2 * np.eye(len(mean))), space.low, space.high)
        next_state, reward, terminated, truncated, _ = env.step(action)
        buffer.add(state=state, action=action, reward=reward, next_state=next_state, terminated=terminated)
        state = None if terminated or truncated else next_state
        if len(buffer) >= batch_size:
            states, actions, rewards, next_states, ended = buffer.sample(batch_size=batch_size)
            # The target networks are in no optimizer, so a gradient that reaches them does nothing.
            future = targets["critic"](next_states, targets["actor"](next_states)).double()
            wanted = rewards.double() + gamma * future.reshape(-1).masked_fill(ended > 0, 0)
            errors = wanted - critic(states, actions).reshape(-1).double()
            step_on(critic_optimizer, critic, errors.square().mean())
            step_on(actor_optimizer, actor, critic(states, actor(states)).neg().mean())
            soft_update(targets["actor"], actor, tau)
            soft_update(targets["critic"], critic, tau)
    return [actor, critic]


def lower(critic_1, critic_2, states, actions):
    values = [critic(states, actions.float()).double()[:, 0] for critic in (critic_1, critic_2)]
    return torch.stack(values).amin(0)


def td3_target(target_actor, target_critic_1, target_critic_2, batch, noise, sigma, noise_clip,
               max_action, gamma):
    rewards, next_states, terminated = batch[2:]
    smoothing = np.clip(sigma * noise.numpy().astype(float), -noise_clip, noise_clip)
    actions = np.clip(target_actor(next_states).detach().numpy() + smoothing, -max_action, max_action)
    future = lower(target_critic_1, target_critic_2, next_states, torch.from_numpy(actions))
    return rewards.numpy() + gamma * (1 - terminated.numpy()) * future.detach().numpy()


def squashed_gaussian(mean, log_std, noise):
    mean, std = mean.double(), log_std.double().exp()
    u = mean + std * noise
    log_probs = torch.distributions.Normal(mean, std).log_prob(u) + 2 * torch.log(torch.cosh(u))
    return u.tanh(), log_probs.sum(-1)


def sac_critic_target(actor, target_critic_1, target_critic_2, batch, noise, alpha, gamma):
    rewards, next_states, terminated = batch[2:]
    actions, log_probs = squashed_gaussian(*actor(next_states), noise)
    soft = lower(target_critic_1, target_critic_2, next_states, actions) - alpha * log_probs
    return (rewards + gamma * (1 - terminated) * soft).tolist()


def sac_actor_loss(actor, critic_1, critic_2, states, noise, alpha):
    actions, log_probs = squashed_gaussian(*actor(states), noise)
    return -(lower(critic_1, critic_2, states, actions) - alpha * log_probs).mean()
