"""Learning about one policy from the episodes of another. Here every episode terminates.

target[s, a] and behavior[s, a] are the chances that each policy takes action a in state s.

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

from .returns import discounted_returns


def importance_ratio(
    states: list[int], actions: list[int], target: np.ndarray, behavior: np.ndarray
) -> float:
    """Return the product of target[s, a] / behavior[s, a] over the steps of an episode (5.5).

    `states` and `actions` are lists of the same length, one or more. `behavior` gives every
    action taken a chance above 0. The ratio may be 0, tiny or huge: do not clip or round it.
    """
    raise NotImplementedError


def ordinary_importance_sampling(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the estimate of the start state's value under `target` after each episode (5.5).

    The result has shape (n_episodes,). `env` has one start state. Act by `behavior`, and play
    every episode to its end. Each whole episode gives one discounted return and one importance
    ratio. The estimate is the sum of ratio times return so far, divided by the number of episodes
    so far, those with a ratio of 0 included.
    """
    raise NotImplementedError


def weighted_importance_sampling(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the estimate of the start state's value under `target` after each episode (5.5).

    The result has shape (n_episodes,). `env` has one start state. Act by `behavior`, and play
    every episode to its end. Each whole episode gives one discounted return and one importance
    ratio. The estimate is the sum of ratio times return so far, divided by the sum of the ratios
    so far, however small that is. It is 0 while that sum is exactly 0.
    """
    raise NotImplementedError


def off_policy_mc_control(
    env: gym.Env, behavior: np.ndarray, n_episodes: int, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by off-policy Monte Carlo control (5.7).

    Act by `behavior`, and learn the values of the greedy policy by weighted importance sampling.
    After each episode, go through every visit from last to first. Update the visit's Q[s, a],
    with a weight that covers the later steps only, and stop once the action taken is not greedy
    in the just-updated Q. The rewards leave no ties that matter.
    """
    raise NotImplementedError
