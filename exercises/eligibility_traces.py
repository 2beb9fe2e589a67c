"""Every n-step return at once, by remembering which visits deserve a share of each error.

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


def lambda_returns(
    rewards: list[float], next_values: list[float], gamma: float, lam: float
) -> np.ndarray:
    """Return G, the lambda-return from each step of an episode (12.1).

    `rewards` and `next_values` are equally long lists of one or more numbers, which may be whole.
    next_values[t] is the value of the state reached with rewards[t]. The last one stands for all
    that comes after the list: it is 0 if the episode terminated, and counts as given either way.

    G[t] is a weighted mean of the n-step returns from step t. Each has the weight
    (1 - lam) * lam**(n - 1), but the longest, which runs to the end of the list, has all the weight
    that is left. G is as long as `rewards`. 0 <= gamma <= 1 and 0 <= lam <= 1.
    """
    raise NotImplementedError


def td_lambda(
    env: gym.Env,
    policy: np.ndarray,
    n_episodes: int,
    alpha: float,
    lam: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return V, of shape (n_states,), by TD(lambda) with accumulating traces (12.2).

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. Each state has
    a trace, which is 0 at the start of every episode. After every step, the last included, multiply
    all the traces by gamma * lam and then add 1 to that of the state just left. Then move the value
    of every state by `alpha` times the step's TD error times the state's trace. The TD error is
    worked out once a step, from V as it stands before that update. 0 <= lam <= 1.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts, so bootstrap. If both, `terminated` wins.
    """
    raise NotImplementedError


def sarsa_lambda(
    env: gym.Env,
    n_episodes: int,
    alpha: float,
    lam: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Sarsa(lambda) with replacing traces (12.7).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    The next action is drawn before the update, used in the target, and then taken.

    Each state-action pair has a trace, which is 0 at the start of every episode. After every step,
    the last included, multiply all the traces by gamma * lam and then set that of the pair just
    taken to 1. No other trace is cleared: not those of the state's other actions, and not after an
    exploring action. Then move the value of every pair by `alpha` times the step's TD error times
    the pair's trace. The TD error is worked out once a step, from Q as it stands before that
    update. 0 <= lam <= 1.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: the next action is drawn and used in the
    target, but never taken. If both, `terminated` wins.
    """
    raise NotImplementedError
