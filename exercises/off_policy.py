"""More ways to learn about one policy while following another.

target[s, a] and behavior[s, a] are the chances that each policy takes action a in state s. Neither
policy ever changes. A step's ratio is target[s, a] / behavior[s, a]. It may be 0, tiny or large:
do not clip or round it.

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

from .returns import n_step_return


def off_policy_mc_prediction(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), of `target` by weighted importance sampling (5.6).

    Act by `behavior`, and play every episode to its end; every episode terminates. Q[s, a] is the
    weighted mean of the discounted returns after every visit to the pair. A visit's weight is the
    product of the ratios of the later steps of its episode, without the visit's own, so the last
    visit has weight 1. Q[s, a] is 0 while its weights sum to exactly 0.
    """
    raise NotImplementedError


def per_decision_importance_sampling(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the estimate of the start state's value under `target` after each episode (5.9).

    The result has shape (n_episodes,). `env` has one start state. Act by `behavior`, and play
    every episode to its end; every episode terminates. An episode's per-decision return is the
    sum over its steps t = 0, 1, ... of gamma**t times the step's reward times the product of the
    ratios of steps 0 to t, that step's own included. The estimate is the plain mean of those
    returns over all the episodes so far.
    """
    raise NotImplementedError


def off_policy_n_step_sarsa(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n: int,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), of `target` by off-policy n-step Sarsa (7.3).

    Act by `behavior`. A visit moves Q[s, a] by alpha * rho * (G - Q[s, a]). G is its n-step
    return, which ends in the value of the state and action n steps later. rho is the product of
    the ratios of the n actions after the visit's own, so it includes the action whose value ends
    G. Where the episode terminates sooner, rho covers the later actions that were taken, and is 1
    if there were none.

    Update the visits in order, each from the table as it then stands. That includes the last
    n - 1 visits of an episode, whose returns have fewer rewards. n >= 1, and n may exceed the
    episode's length.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: one next action is drawn from `behavior` and
    never taken, and its value and its ratio serve all the remaining updates. If both,
    `terminated` wins.
    """
    raise NotImplementedError


def n_step_tree_backup(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n: int,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), of `target` by n-step tree backup (7.5).

    Act by `behavior`. A visit moves Q[s, a] by `alpha` toward its tree-backup return, which spans
    n rewards and uses no ratios. A one-step return is the reward plus gamma times the mean of the
    next state's Q, weighted by `target`. In a longer return, the action taken in the next state
    counts in that mean with its own return, one step shorter, in place of its Q.

    Update the visits in order, each from the table as it then stands. That includes the last
    n - 1 visits of an episode, whose returns have fewer rewards. n >= 1, and n may exceed the
    episode's length.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: the last step has its usual one-step return.
    If both, `terminated` wins.
    """
    raise NotImplementedError
