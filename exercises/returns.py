"""Returns and running means: the arithmetic inside every later method.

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

import numpy as np


def discounted_returns(rewards: list[float], gamma: float) -> np.ndarray:
    """Return G, the discounted return from each step of an episode (3.3).

    G[t] = rewards[t] + gamma * rewards[t + 1] + gamma**2 * rewards[t + 2] + ...

    `rewards` is a list of one or more numbers, which may be whole. G is as long as `rewards`,
    and 0 <= gamma <= 1.
    """
    raise NotImplementedError


def incremental_mean(mean: float, value: float, count: int) -> float:
    """Return the mean of `count` values (2.4).

    `mean` is the mean of the first `count - 1` of them and `value` is the last, so `count` is at
    least 1.
    """
    raise NotImplementedError


def n_step_return(rewards: list[float], tail_value: float, gamma: float) -> float:
    """Return the discounted sum of n rewards, plus gamma**n * tail_value (7.1).

    `rewards` is a list of n >= 1 numbers, and the first is not discounted. `tail_value` stands
    for all that comes after them. 0 <= gamma <= 1.
    """
    raise NotImplementedError
