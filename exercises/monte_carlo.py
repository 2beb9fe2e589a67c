"""Learning from the returns of whole episodes. Here every episode terminates.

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
from .returns import discounted_returns, incremental_mean


def first_visit_mc(
    env: gym.Env, policy: np.ndarray, n_episodes: int, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return V, of shape (n_states,), by first-visit Monte Carlo prediction (5.1).

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. V[s] is the
    mean of the discounted returns that followed the first visit to s in each episode, and 0 if
    there was none. The observation that ends an episode may be any state's number, and is not a
    visit.
    """
    raise NotImplementedError


def every_visit_mc(
    env: gym.Env, policy: np.ndarray, n_episodes: int, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return V, of shape (n_states,), by every-visit Monte Carlo prediction (5.1).

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. V[s] is the
    mean of the discounted returns that followed all visits to s, and 0 if there was none. The
    observation that ends an episode may be any state's number, and is not a visit.
    """
    raise NotImplementedError


def constant_alpha_mc(
    env: gym.Env,
    policy: np.ndarray,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return V, of shape (n_states,), by constant-alpha Monte Carlo (6.1).

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. After each
    episode, every visit moves V[s] the share `alpha` of the way to the discounted return that
    followed it. Go through the visits from first to last, or from last to first. The observation
    that ends an episode may be any state's number, and is not a visit.
    """
    raise NotImplementedError


def mc_exploring_starts(
    env: gym.Env, n_episodes: int, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Monte Carlo with exploring starts (5.3).

    `env.reset()` picks the random start state. Each episode's first action is uniformly random,
    and the rest are greedy in Q as it stood when the episode began. Q[s, a] is the mean of the
    discounted returns that followed the first visit to the pair (s, a) in each episode, and 0 if
    there was none. The observation that ends an episode may be any state's number.
    """
    raise NotImplementedError


def mc_control(
    env: gym.Env, n_episodes: int, epsilon: float, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by on-policy Monte Carlo control (5.4).

    Draw every action epsilon-greedily, with a constant `epsilon`, from Q as it stood when the
    episode began. Q[s, a] is the mean of the discounted returns that followed the first visit to
    the pair (s, a) in each episode, and 0 if there was none. The observation that ends an episode
    may be any state's number.
    """
    raise NotImplementedError
