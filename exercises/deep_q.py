"""Q-learning with a network for a table, a memory of past steps, and a target that stands still.

Networks are `torch.nn.Module`s on the CPU. They take one observation or a batch of them, as float32
tensors, and a Q-network gives one value for each action. A `batch` is a tuple of five tensors:
states (B, d), actions (B,) as int64, rewards (B,), next states (B, d), and terminated (B,) as 0.0
or 1.0. All but the actions are float32. Unlike other inputs, a network is trained in place.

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

import gymnasium as gym
import numpy as np
import torch

from .exploration import epsilon_greedy_action


class ReplayBuffer:
    """A memory of the latest `capacity` transitions. When it is full, the oldest goes first."""

    def __init__(self, capacity: int, rng: np.random.Generator) -> None:
        """Start empty. Store the transitions in any way that you like."""
        raise NotImplementedError

    def add(
        self,
        state: np.ndarray,
        action: int,
        reward: float,
        next_state: np.ndarray,
        terminated: bool,
    ) -> None:
        """Store one transition.

        The states are float32 arrays of shape (d,). The caller may write into them afterwards,
        and that must not change what you stored.
        """
        raise NotImplementedError

    def __len__(self) -> int:
        """Return the number of transitions that the buffer holds now."""
        raise NotImplementedError

    def sample(self, batch_size: int) -> tuple[torch.Tensor, ...]:
        """Return a batch of stored transitions, drawn uniformly, with or without replacement.

        The batch is five tensors: states (B, d), actions (B,) as int64, rewards (B,), next states
        (B, d), and terminated (B,) as 0.0 or 1.0. All but the actions are float32. B is
        `batch_size`, which is from 1 to len(self). Each call is a fresh draw, and removes nothing.
        """
        raise NotImplementedError


def dqn_loss(
    q_net: torch.nn.Module,
    target_net: torch.nn.Module,
    batch: tuple[torch.Tensor, ...],
    gamma: float,
) -> torch.Tensor:
    """Return loss, the mean over the batch of the squared TD error, as a tensor of one number.

    `batch` is (states, actions, rewards, next_states, terminated). A row's error is `q_net`'s value
    of its state and action, less its target. The target is the reward plus `gamma` times the
    highest of `target_net`'s values of the next state, or the reward alone where `terminated` is 1.
    There is no factor 1/2, and nothing is clipped.

    The caller calls `backward` on your result. That must leave the loss's gradient on `q_net` and
    none on `target_net`: no gradient flows through the target.
    """
    raise NotImplementedError


def double_dqn_loss(
    q_net: torch.nn.Module,
    target_net: torch.nn.Module,
    batch: tuple[torch.Tensor, ...],
    gamma: float,
) -> torch.Tensor:
    """Return loss, the mean squared TD error of Double DQN, as a tensor of one number.

    All is as in `dqn_loss`, except for the next action. `q_net` chooses it, as the one that it
    values most in the next state, and `target_net` gives that action's value. No gradient flows
    through the target, to either network.
    """
    raise NotImplementedError


def dqn(
    env: gym.Env,
    q_net: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    buffer: ReplayBuffer,
    n_steps: int,
    batch_size: int,
    target_every: int,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> torch.nn.Module:
    """Return q_net, trained in place by DQN for `n_steps` steps of the environment.

    Observations are float32 arrays, and there are `env.action_space.n` actions. Play as many
    episodes as the steps need, and stop after the last step, even within an episode. A spare
    `reset` at the end is right. The target network starts as a copy of `q_net`. At each step,
    numbered from 1 over the whole run:

    1. Take an epsilon-greedy action, from `q_net` as it stands.
    2. Add the transition to the given `buffer`, which may hold some already. Its next state is the
       observation that `step` gave, and its flag is `terminated` alone, never `truncated`.
    3. If the buffer now holds at least `batch_size` transitions, draw one sample of that size, and
       make one step of the given `optimizer` on the gradient of its `dqn_loss`. No gradient may
       reach the target network.
    4. If the step's number is a multiple of `target_every`, copy `q_net` to the target network.

    There is no other warm-up, no decay of `epsilon` or of the learning rate, and no clipping of
    rewards or gradients. The checks look for such departures in runs of up to 1,000 steps and 100
    updates. Beyond that wrong code may pass, but is still wrong.
    """
    raise NotImplementedError
