"""Learning how to act, step by step.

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

from .exploration import epsilon_greedy_action
from .returns import n_step_return


def sarsa(
    env: gym.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Sarsa with step size `alpha` (6.4).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    The next action is drawn before the update, used in the target, and then taken.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: the next action is drawn and used in the
    target, but never taken. If both, `terminated` wins.
    """
    raise NotImplementedError


def n_step_sarsa(
    env: gym.Env,
    n: int,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by n-step Sarsa with step size `alpha` (7.2).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    After each step the next action is drawn first. Then the visit of n steps ago is updated, with
    that action in its target, and then the action is taken. Update the visits in order, each from
    the table as it then stands. That includes the last n - 1 visits of an episode, whose returns
    have fewer rewards. n >= 1, and n may exceed the episode's length.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: one next action is drawn, never taken, and
    serves all the remaining updates. If both, `terminated` wins.
    """
    raise NotImplementedError


def q_learning(
    env: gym.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Q-learning with step size `alpha` (6.5).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    The target uses the best value of the next state, whichever action is taken there. The next
    action may be drawn before or after the update.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts, so bootstrap. If both, `terminated` wins.
    """
    raise NotImplementedError
