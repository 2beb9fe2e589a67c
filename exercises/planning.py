"""Learning a model from experience, and learning more from the model.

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


def dyna_q(
    env: gym.Env,
    n_planning: int,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by tabular Dyna-Q with step size `alpha` (8.2).

    Draw each action epsilon-greedily from Q as it stands, with a constant `epsilon`, once the
    previous step's planning is done. After every real step, the last of an episode included:

    1. Make one Q-learning update from the step.
    2. Store its reward, next state and `terminated` in the model. The model keeps only the latest
       outcome of each pair of state and action, and lasts from episode to episode.
    3. Make `n_planning` >= 0 more Q-learning updates, one after another, each from the stored
       outcome of a freshly drawn pair. Any pair in the model may be drawn, also the newest, and
       also twice. Either draw uniformly among the distinct pairs in the model, or always do as the
       book does: uniformly among its states, and then among the actions tried in that state.

    The observation that comes with `terminated` may be any state's number, and has no future
    value, in planning too. After `truncated` the future still counts, so bootstrap, and store the
    step as any other. If both, `terminated` wins.
    """
    raise NotImplementedError
