"""Values as a weighted sum of features, so that what is learned in one state carries to others.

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

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from .exploration import epsilon_greedy_action
from .returns import discounted_returns


def gradient_mc(
    env: gym.Env,
    policy: np.ndarray,
    features: np.ndarray,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return w, of shape (n_features,), by gradient Monte Carlo (9.3).

    `features` is an (n_states, n_features) array of floats of either sign, and the estimated value
    of state s is features[s] @ w. The weights start at zero. Add no feature and rescale none.

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. After each
    episode, every visit moves w by `alpha` times the visit's error (its return less the estimate)
    times the state's features, with no factor gamma**t. Update the visits one at a time, each from
    w as it then stands: first visit to last, or last to first. Every episode terminates.
    """
    raise NotImplementedError


def semi_gradient_td0(
    env: gym.Env,
    policy: np.ndarray,
    features: np.ndarray,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return w, of shape (n_features,), by semi-gradient TD(0) (9.3).

    `features` is an (n_states, n_features) array of floats of either sign, and the estimated value
    of state s is features[s] @ w. The weights start at zero. Add no feature and rescale none.

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. After every
    step, move w by `alpha` times the TD error times the features of the state just left. Both
    estimates in the TD error come from w as it stands before that update.

    The observation that comes with `terminated` may be any state's number, and has no future
    value, whatever its features. After `truncated` the future still counts, so bootstrap. If both,
    `terminated` wins.
    """
    raise NotImplementedError


def semi_gradient_sarsa(
    env: gym.Env,
    tiles: Callable[[Any], list[int]],
    n_tiles: int,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return w, of shape (n_tiles, n_actions), by semi-gradient Sarsa with tile coding (10.1).

    `env` is Gymnasium's MountainCar or another environment with `env.action_space.n` actions. An
    observation may be a number or an array, so do nothing with it but call `tiles(observation)`.
    That gives the list of its active tiles: distinct numbers from 0 to n_tiles - 1. The estimated
    value of action a is the sum of w[i, a] over the active tiles i. The weights start at zero.

    Draw each action epsilon-greedily from the estimates as they stand at the draw, with a constant
    `epsilon`. The next action is drawn before the update, used in the target, and then taken. After
    every step, work out the TD error once, from w as it then stands. Then add `alpha` times that
    error to w[i, a], for the action a just taken and each active tile i of the observation just
    left. Use `alpha` as given: it has already been divided by the number of tilings.

    The observation that comes with `terminated` has no future value, whatever its tiles. After
    `truncated` the future still counts: the next action is drawn and used in the target, but never
    taken. If both, `terminated` wins.
    """
    raise NotImplementedError
