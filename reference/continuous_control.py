"""Acting with vectors of real numbers, where there are too many actions to try each in turn.

- Networks are `torch.nn.Module`s, and are trained in place. Each takes one observation, of shape
  (d,), or a batch of them, (B, d), as a float32 tensor. Observations are float32 arrays.
- An action has k dimensions: `env.step` takes an array of shape (k,).
- A critic takes both a state and an action. `critic(states, actions)` has shape (B, 1).
- A `batch` is five float32 tensors: states (B, d), actions (B, k), rewards (B,), next states
  (B, d), and terminated (B,) as 0 or 1.
- Use the optimizers as they are given. Clip no gradient, and clamp no `log_std`. Nothing decays.
  The checks look for such departures in runs of up to 500 steps and 30 updates. Beyond that wrong
  code may pass, but is still wrong.
"""

import copy
import math
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from .returns import discounted_returns


def normal_log_density(x: Tensor, mean: Tensor, log_std: Tensor) -> Tensor:
    """The log density of each number of `x`, under its own normal distribution."""
    distance = (x - mean) / log_std.exp()
    return -0.5 * distance**2 - log_std - 0.5 * math.log(2 * math.pi)


def descend(optimizer: Optimizer, loss: Tensor) -> None:
    """Make one optimizer step on `loss` alone."""
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


def smaller_value(
    critic_1: nn.Module, critic_2: nn.Module, states: Tensor, actions: Tensor
) -> Tensor:
    """The lower of two critics' values for each row, of shape (B,)."""
    return torch.minimum(critic_1(states, actions), critic_2(states, actions)).squeeze(-1)


def gaussian_reinforce(
    env: gym.Env,
    actor: nn.Module,
    optimizer: Optimizer,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> nn.Module:
    """Return `actor`, trained by REINFORCE with a Gaussian policy (13.7).

    `actor(state)` gives `(mean, log_std)`, each of shape (k,), or (B, k) for a batch. The policy pi
    draws each dimension of the action independently, from the normal distribution with that mean
    and the standard deviation exp(log_std). Actions are unbounded: clip and squash nothing.

    Play each of the `n_episodes` episodes by the policy as it stands when the episode begins. Then
    make one step of `optimizer` on the loss

        -(the sum over the episode's steps t of G[t] * ln pi(A[t] | S[t]))

    where pi(A | S) is the density of the whole action, and G[t] is the discounted return from step
    t, neither centred nor scaled. There is no factor gamma**t. The return stops at the episode's
    last reward, after `truncated` too.
    """
    for _ in range(n_episodes):
        log_probs, rewards = [], []
        state, _ = env.reset()
        done = False
        while not done:
            mean, log_std = actor(torch.tensor(state))
            centre, spread = mean.detach().numpy(), log_std.exp().detach().numpy()
            action = rng.normal(centre, spread)
            taken = torch.tensor(action, dtype=torch.float32)
            densities = normal_log_density(taken, mean, log_std)
            log_probs.append(densities.sum())
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(float(reward))
            done = terminated or truncated
        returns = torch.tensor(discounted_returns(rewards, gamma), dtype=torch.float32)
        terms = returns * torch.stack(log_probs)
        descend(optimizer, -terms.sum())
    return actor


def soft_update(target_net: nn.Module, net: nn.Module, tau: float) -> None:
    """Move `target_net` a share `tau` of the way to `net`, in place (Polyak averaging).

    The two networks have the same layers. Each parameter of `target_net`, weights and biases
    alike, moves towards the matching parameter of `net`: with `tau` 0 it stays, and with `tau` 1 it
    takes the same value. `net` does not change, and the two share no memory afterwards. The
    parameters of `target_net` may or may not require gradients.
    """
    with torch.no_grad():
        for old, new in zip(target_net.parameters(), net.parameters(), strict=True):
            old.copy_((1 - tau) * old + tau * new)


def ddpg(
    env: gym.Env,
    actor: nn.Module,
    critic: nn.Module,
    actor_optimizer: Optimizer,
    critic_optimizer: Optimizer,
    buffer: Any,
    n_steps: int,
    batch_size: int,
    sigma: float,
    tau: float,
    gamma: float,
    rng: np.random.Generator,
) -> tuple[nn.Module, nn.Module]:
    """Return (actor, critic), trained by deep deterministic policy gradient.

    `actor(state)` gives an action, already within the bounds `env.action_space.low` and `.high`.
    Those are arrays, with any two bounds for each dimension. The given `buffer` may hold some steps
    already. The target actor and the target critic start as copies of `actor` and `critic`.

    Take `n_steps` steps, over as many episodes as that needs. At each, add to every dimension of
    the actor's action its own normal noise, of mean 0 and standard deviation `sigma`, and clip the
    sum to the bounds. There are no random steps to warm up. Store the step, with the action as
    taken, by `buffer.add(state, action, reward, next_state, terminated)`. Then, if `len(buffer)` is
    at least `batch_size`, get one batch from `buffer.sample(batch_size)`, and with it, in order:

    1. Make one step of `critic_optimizer` on the critic's mean squared error from the target
       reward + gamma * target_critic(next state, target_actor(next state)), through which no
       gradient flows. There is no future value after `terminated`. After `truncated` there is.
    2. Make one step of `actor_optimizer` on minus the mean of critic(state, actor(state)), with the
       critic as step 1 left it. This loss must not change the critic, now or at a later step.
    3. Move each target network towards its own network, by `soft_update` with `tau`.

    A spare `reset` after the last step does no harm.
    """
    target_actor, target_critic = copy.deepcopy(actor), copy.deepcopy(critic)
    low, high = env.action_space.low, env.action_space.high
    state, _ = env.reset()
    for _ in range(n_steps):
        intended = actor(torch.tensor(state)).detach().numpy()
        action = np.clip(rng.normal(intended, sigma), low, high)
        next_state, reward, terminated, truncated, _ = env.step(action)
        buffer.add(state, action, reward, next_state, terminated)
        state = next_state
        if terminated or truncated:
            state, _ = env.reset()
        if len(buffer) >= batch_size:
            states, actions, rewards, next_states, ended = buffer.sample(batch_size)
            with torch.no_grad():
                future = target_critic(next_states, target_actor(next_states)).squeeze(-1)
                targets = rewards + gamma * (1 - ended) * future
            errors = critic(states, actions).squeeze(-1) - targets
            descend(critic_optimizer, (errors**2).mean())
            descend(actor_optimizer, -critic(states, actor(states)).mean())
            soft_update(target_actor, actor, tau)
            soft_update(target_critic, critic, tau)
    return actor, critic


def td3_target(
    target_actor: nn.Module,
    target_critic_1: nn.Module,
    target_critic_2: nn.Module,
    batch: tuple[Tensor, ...],
    noise: Tensor,
    sigma: float,
    noise_clip: float,
    max_action: float,
    gamma: float,
) -> Tensor:
    """Return the targets, of shape (B,), that TD3 trains both of its critics towards.

    `noise`, of shape (B, k), holds standard normal draws. Draw none yourself. Scale it by `sigma`,
    clip the scaled noise to [-noise_clip, noise_clip], and add that to the target actor's action in
    the next state. Clip the sum to [-max_action, max_action]. Neither `sigma` nor `noise_clip` is
    scaled by `max_action`, and nor is the actor's output.

    A row's target is its reward, plus gamma times the smaller of the two target critics' values of
    that action in the next state. There is no future value after `terminated`. No gradient flows
    through the result.
    """
    _, _, rewards, next_states, terminated = batch
    with torch.no_grad():
        smoothing = (sigma * noise).clamp(-noise_clip, noise_clip)
        smoothed = target_actor(next_states) + smoothing
        next_actions = smoothed.clamp(-max_action, max_action)
        future = smaller_value(target_critic_1, target_critic_2, next_states, next_actions)
        return rewards + gamma * (1 - terminated) * future


def squashed_gaussian(mean: Tensor, log_std: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """Return (actions, log_probs), of shapes (B, k) and (B,), from a Gaussian squashed by tanh.

    Each argument has shape (B, k), and `noise` holds standard normal draws. Draw none yourself.
    With u = mean + exp(log_std) * noise, the action is tanh(u). `log_probs` is the natural
    logarithm of the density of each row's whole action. The dimensions are independent, and the
    density is that of tanh(u), not of u.

    Gradients flow from both results to `mean` and `log_std`, through u as well. No u is beyond 3
    either way, so you may add up to 1e-6 inside a logarithm to keep it finite, or add nothing.
    """
    u = mean + log_std.exp() * noise
    # ln(1 - tanh(u)**2), in a form that stays finite where tanh(u) rounds to 1.
    log_slope = 2 * (math.log(2) - u - nn.functional.softplus(-2 * u))
    densities = normal_log_density(u, mean, log_std) - log_slope
    return torch.tanh(u), densities.sum(-1)


def sac_critic_target(
    actor: nn.Module,
    target_critic_1: nn.Module,
    target_critic_2: nn.Module,
    batch: tuple[Tensor, ...],
    noise: Tensor,
    alpha: float,
    gamma: float,
) -> Tensor:
    """Return the targets, of shape (B,), that soft actor-critic trains both its critics towards.

    `actor(states)` gives `(mean, log_std)`. The next action and its log-probability come from
    `squashed_gaussian`, on the actor's output in the next state and on `noise`, of shape (B, k).

    The next state's soft value is the smaller of the two target critics' values of that action,
    less `alpha` times its log-probability. A row's target is its reward, plus gamma times that soft
    value. No part of the soft value counts after `terminated`. No gradient flows through the
    result.
    """
    _, _, rewards, next_states, terminated = batch
    with torch.no_grad():
        mean, log_std = actor(next_states)
        next_actions, log_probs = squashed_gaussian(mean, log_std, noise)
        value = smaller_value(target_critic_1, target_critic_2, next_states, next_actions)
        future = value - alpha * log_probs
        return rewards + gamma * (1 - terminated) * future


def sac_actor_loss(
    actor: nn.Module,
    critic_1: nn.Module,
    critic_2: nn.Module,
    states: Tensor,
    noise: Tensor,
    alpha: float,
) -> Tensor:
    """Return the loss, a scalar tensor, that soft actor-critic's actor descends.

    `actor(states)` gives `(mean, log_std)`. Each row's action and its log-probability come from
    `squashed_gaussian`, on that output and on `noise`, of shape (B, k). The loss is the mean over
    the rows of `alpha` times the log-probability, less the smaller of the two critics' values of
    the action.

    The gradient reaches the actor through both terms. The critics' own parameters may get a
    gradient or be frozen, as no one steps them on this loss. Do not call `backward` yourself.
    """
    mean, log_std = actor(states)
    actions, log_probs = squashed_gaussian(mean, log_std, noise)
    value = smaller_value(critic_1, critic_2, states, actions)
    losses = alpha * log_probs - value
    return losses.mean()
