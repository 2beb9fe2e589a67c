"""Learning the policy itself, by making the actions that did well more likely.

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


def reinforce(
    env: gym.Env,
    features: np.ndarray,
    initial_theta: np.ndarray,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return theta, of shape (n_features, n_actions), by REINFORCE (13.3).

    `features` is an (n_states, n_features) array of floats of either sign. theta starts as a copy
    of `initial_theta`. In state s, the policy pi gives the actions the chances
    softmax(features[s] @ theta). Add no feature and rescale none.

    Play each of the `n_episodes` episodes by the policy as it stands when the episode begins. Then
    go through its steps from first to last, t = 0, 1, ..., and at each add to theta

        alpha * gamma**t * G[t] * (the gradient of ln pi(A[t] | S[t]) with respect to theta)

    where G[t] is the discounted return from step t, neither centred nor scaled. Each gradient is
    taken at theta as it then stands, after the updates of the earlier steps. Every episode
    terminates.
    """
    raise NotImplementedError


def reinforce_with_baseline(
    env: gym.Env,
    features: np.ndarray,
    initial_theta: np.ndarray,
    n_episodes: int,
    alpha_theta: float,
    alpha_w: float,
    gamma: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (theta, w), by REINFORCE with a learned baseline (13.4).

    `features` is an (n_states, n_features) array of floats of either sign. theta, of shape
    (n_features, n_actions), starts as a copy of `initial_theta`, and w, of shape (n_features,), at
    zero. In state s, the policy pi gives the actions the chances softmax(features[s] @ theta), and
    the baseline is features[s] @ w. Add no feature and rescale none.

    Play each of the `n_episodes` episodes by the policy as it stands when the episode begins. Then
    go through its steps from first to last, t = 0, 1, ..., each with theta and w as they then
    stand. Work out delta once, before either update: the discounted return from step t, less the
    baseline of S[t]. Then add

        to w:      alpha_w * delta * features[S[t]]
        to theta:  alpha_theta * gamma**t * delta * (the gradient of ln pi(A[t] | S[t]))

    Only theta's update has the factor gamma**t. Every episode terminates.
    """
    raise NotImplementedError


def actor_critic(
    env: gym.Env,
    features: np.ndarray,
    initial_theta: np.ndarray,
    n_episodes: int,
    alpha_theta: float,
    alpha_w: float,
    gamma: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (theta, w), by one-step actor-critic (13.5).

    `features` is an (n_states, n_features) array of floats of either sign. theta, of shape
    (n_features, n_actions), starts as a copy of `initial_theta`, and w, of shape (n_features,), at
    zero. In state s, the policy pi gives the actions the chances softmax(features[s] @ theta), and
    the critic's value is features[s] @ w. Add no feature and rescale none.

    Play `n_episodes` episodes, drawing each action after the updates of the step before it. After
    step t of an episode, t = 0, 1, ..., work out the TD error delta once, before either update, so
    that the order of the two does not matter. Then add

        to w:      alpha_w * delta * features[S[t]]
        to theta:  alpha_theta * gamma**t * delta * (the gradient of ln pi(A[t] | S[t]))

    Only theta's update has the factor gamma**t, which is 1 again at the start of every episode.

    The observation that comes with `terminated` may be any state's number, and has no future
    value, whatever its features. After `truncated` the future still counts, so bootstrap. If both,
    `terminated` wins.
    """
    raise NotImplementedError
