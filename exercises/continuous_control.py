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

Rules for every exercise

- Keep each function's name and the order of its arguments. Do not modify the inputs.
- Tables start at zero. A result may be an array (float32 too), nested lists, or a mapping from
  state to value or row, or from (state, action) to value, in which a missing key reads as 0.
- `env` is a Gymnasium environment. Unless a docstring says otherwise it has
  `env.observation_space.n` states and `env.action_space.n` actions, numbered from 0. Start each
  of the `n_episodes` episodes with `state, info = env.reset()`, and call
  `state, reward, terminated, truncated, info = env.step(action)` until `terminated` or
  `truncated`, however long that takes.
- Any source of randomness is right (`rng`, `np.random`, `random`, `env.action_space.sample()`),
  in any order and amount, and so is a seed at the top of the file. Fixing a seed inside a
  function, or giving every `reset` the same seed, is not.
- Ties between equally good actions may be broken in any way. Values that differ only by
  rounding may count as tied.
- `alpha` and `epsilon` stay as given, and nothing is capped or stopped early. The checks look
  for such departures up to this horizon: 3,000 episodes in a run, 10,000 steps in an episode,
  importance ratios of 1,000, a floor under `epsilon` of 0.001, and an `alpha` or `epsilon` that
  falls by a fifth in a run's first 3,000 steps. Beyond it wrong code may pass, but is still wrong.
  The exercises with networks state a nearer horizon of their own.
- You may print, add helpers, and import your other files. Speed is not graded.

Section numbers are those of Sutton and Barto, Reinforcement Learning: An Introduction, 2nd ed.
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
    raise NotImplementedError


def soft_update(target_net: nn.Module, net: nn.Module, tau: float) -> None:
    """Move `target_net` a share `tau` of the way to `net`, in place (Polyak averaging).

    The two networks have the same layers. Each parameter of `target_net`, weights and biases
    alike, moves towards the matching parameter of `net`: with `tau` 0 it stays, and with `tau` 1 it
    takes the same value. `net` does not change, and the two share no memory afterwards. The
    parameters of `target_net` may or may not require gradients.
    """
    raise NotImplementedError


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
    raise NotImplementedError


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
    raise NotImplementedError


def squashed_gaussian(mean: Tensor, log_std: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """Return (actions, log_probs), of shapes (B, k) and (B,), from a Gaussian squashed by tanh.

    Each argument has shape (B, k), and `noise` holds standard normal draws. Draw none yourself.
    With u = mean + exp(log_std) * noise, the action is tanh(u). `log_probs` is the natural
    logarithm of the density of each row's whole action. The dimensions are independent, and the
    density is that of tanh(u), not of u.

    Gradients flow from both results to `mean` and `log_std`, through u as well. No u is beyond 3
    either way, so you may add up to 1e-6 inside a logarithm to keep it finite, or add nothing.
    """
    raise NotImplementedError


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
    raise NotImplementedError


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
    raise NotImplementedError
