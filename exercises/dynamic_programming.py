"""Planning with a known model.

P[s, a, s2] is the chance of going on in state s2 after action a in state s. What P[s, a] lacks
of 1 is the chance that the episode ends. R[s, a] is the expected reward.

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


def action_values(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by one step of look-ahead from V (4.2).

    Q[s, a] is the expected reward R[s, a] plus gamma times the expected value of the next state,
    whose chances are P[s, a]. An episode that ends has no further value.
    """
    raise NotImplementedError


def policy_evaluation(
    P: np.ndarray, R: np.ndarray, policy: np.ndarray, gamma: float, tol: float
) -> np.ndarray:
    """Return V, of shape (n_states,): the value of each state under `policy` (4.1).

    policy[s, a] is the chance of taking a in s. Sweep, in place or not, until no value moves by
    more than `tol`, however many sweeps that takes. Solving the linear system is right too:
    where gamma is 1, every episode ends.
    """
    raise NotImplementedError


def policy_iteration(
    P: np.ndarray, R: np.ndarray, gamma: float, tol: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return (actions, V): an optimal action for each state, and the optimal values (4.3).

    Both have shape (n_states,). Evaluate the policy until no value moves by more than `tol` (or
    solve for its values), make it greedy, and repeat until no action can be improved. gamma < 1.
    Where several actions are optimal, any of them is right.
    """
    raise NotImplementedError


def value_iteration(
    P: np.ndarray, R: np.ndarray, gamma: float, tol: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return (actions, V): an optimal action for each state, and the optimal values (4.4).

    Both have shape (n_states,). Sweep, in place or not, until no value moves by more than `tol`,
    however many sweeps that takes. gamma < 1. Where several actions are optimal, any of them is
    right.
    """
    raise NotImplementedError
