"""Exploring and exploiting where there is only one state.

Here `env` is a bandit, whose `env.action_space.n` actions are called arms. Each episode is one
pull: `env.reset()`, and then one `env.step(arm)`, which pays a reward and terminates. The
observations mean nothing.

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
from .returns import incremental_mean


def epsilon_greedy_bandit(
    env: gym.Env, n_episodes: int, epsilon: float, rng: np.random.Generator
) -> np.ndarray:
    """Return Q, of shape (n_arms,): the mean reward of each arm, or 0 if never pulled (2.4).

    Each episode is one pull. Draw each arm epsilon-greedily from Q as it stands at the draw, with
    a constant `epsilon`. An arm that was never pulled gets no special treatment.
    """
    raise NotImplementedError


def ucb_bandit(env: gym.Env, n_episodes: int, c: float, rng: np.random.Generator) -> np.ndarray:
    """Return Q, of shape (n_arms,): the mean reward of each arm, or 0 if never pulled (2.7).

    Each episode is one pull. While some arms are untried, pull one of those, in any order and
    whatever `c` is. After that, pull an arm with the highest upper confidence bound,
    Q[a] + c * sqrt(ln(t) / N[a]), where c >= 0. N[a] counts the earlier pulls of arm a. t is the
    number of the pull being chosen, counted from 1, so it is one more than the sum of N.
    There may be fewer episodes than arms.
    """
    raise NotImplementedError


def gradient_bandit(
    env: gym.Env, n_episodes: int, alpha: float, use_baseline: bool, rng: np.random.Generator
) -> np.ndarray:
    """Return H, of shape (n_arms,): the preferences of the gradient bandit algorithm (2.8).

    Each episode is one pull. H starts at zero. Draw each arm with the chances pi = softmax(H).
    Then, with that same pi, move every H[a] by alpha * (reward - baseline) * (pulled - pi[a]),
    where `pulled` is 1 for the arm just pulled and 0 for the others.

    With `use_baseline`, the baseline is the mean of all earlier rewards, from any arm, and leaves
    out the reward just received. The first pull has no earlier rewards: its baseline is its own
    reward, so it changes no preference. Without `use_baseline`, the baseline is always 0.
    """
    raise NotImplementedError
