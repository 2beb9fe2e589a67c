"""Proximal policy optimization: several updates from one rollout, none of them far.

Networks are `torch.nn.Module`s on the CPU. They take one observation or a batch of them, as float32
tensors. Unlike other inputs, a network is trained in place.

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

import gymnasium as gym
import numpy as np
import torch


def gae(
    rewards: np.ndarray,
    values: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    gamma: float,
    lam: float,
) -> np.ndarray:
    """Return advantages, one for each step, by generalized advantage estimation.

    The five arrays are 1-D, have one entry for each step, and may span several episodes. The two
    flags are arrays of booleans. `values[t]` is the value of step t's state, and `next_values[t]`
    that of the observation that the step gave. Step t's TD error is

        delta[t] = rewards[t] + gamma * next_values[t] - values[t]

    except that `terminated[t]` drops the next value. `truncated[t]` alone does not. The advantage
    is delta[t] + (gamma * lam) * delta[t + 1] + (gamma * lam)**2 * delta[t + 2] + ..., up to and
    including the first step from t on that has either flag, or else the arrays' last step. Do not
    normalise the advantages.
    """
    raise NotImplementedError


def ppo_clip_loss(
    log_probs: torch.Tensor, old_log_probs: torch.Tensor, advantages: torch.Tensor, clip: float
) -> torch.Tensor:
    """Return loss, minus the mean of PPO's clipped objective, as a tensor of one number.

    The three tensors have shape (B,). A row's ratio is its action's probability now, divided by the
    old one. Its objective is the smaller of ratio * advantage and the same with the ratio clipped
    to the range from 1 - clip to 1 + clip. Do not normalise the advantages.

    The caller calls `backward` on your result, which must leave the loss's gradient on
    `log_probs`. The other two tensors are constants.
    """
    raise NotImplementedError


def ppo(
    env: gym.Env,
    actor: torch.nn.Module,
    critic: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    n_iterations: int,
    n_steps: int,
    n_epochs: int,
    gamma: float,
    lam: float,
    clip: float,
    entropy_coef: float,
    rng: np.random.Generator,
) -> tuple[torch.nn.Module, torch.nn.Module]:
    """Return (actor, critic), trained in place by PPO.

    Observations are float32 arrays, and there are `env.action_space.n` actions. `actor` gives a
    logit for each action, and the policy is their softmax. `critic` gives values of shape (B, 1),
    or (1,) for one observation. The given `optimizer` holds the parameters of both. In each of the
    `n_iterations` iterations:

    1. Take `n_steps` steps, drawing each action from the policy. Call `reset` only at the start of
       the run and when an episode ends: an unfinished episode carries on into the next iteration.
       A spare `reset` at the end of the run is right.
    2. Before any update, work out the old log-probabilities, the old values, and the advantages by
       `gae`, which are not normalised. A step's next value is that of the observation that `step`
       gave. All three are constants until the next iteration.
    3. In each of `n_epochs` epochs, make one optimizer step on the whole rollout, of

           ppo_clip_loss + (the critic's mean squared error) - entropy_coef * (the mean entropy)

       The critic's target is the advantage plus the old value, and its error has no coefficient.
       The entropy is that of the policy as it now stands, in nats, in each state of the rollout.

    There are no minibatches, no early stop, no decay of any setting, and no clipping of rewards,
    values or gradients. The checks look for such departures in runs of up to 1,000 steps, 10
    iterations and 10 epochs. Beyond that wrong code may pass, but is still wrong.
    """
    raise NotImplementedError
