"""Values as a weighted sum of features, so that what is learned in one state carries to others."""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from .episodes import play_episode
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
    n_actions = policy.shape[1]
    w = np.zeros(features.shape[1])
    for _ in range(n_episodes):
        states, _, rewards = play_episode(env, lambda s, _: rng.choice(n_actions, p=policy[s]))
        for state, G in zip(states, discounted_returns(rewards, gamma), strict=True):
            x = features[state]
            w += alpha * (G - x @ w) * x
    return w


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
    n_actions = policy.shape[1]
    w = np.zeros(features.shape[1])
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = rng.choice(n_actions, p=policy[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            x = features[state]
            future = 0.0 if terminated else features[next_state] @ w
            w += alpha * (reward + gamma * future - x @ w) * x
            state = next_state
    return w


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
    w = np.zeros((n_tiles, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        active = tiles(state)
        action = next_action = epsilon_greedy_action(w[active].sum(axis=0), epsilon, rng)
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            next_active = tiles(next_state)
            next_q = w[next_active].sum(axis=0)
            if not terminated:
                next_action = epsilon_greedy_action(next_q, epsilon, rng)
            future = 0.0 if terminated else next_q[next_action]
            delta = reward + gamma * future - w[active, action].sum()
            w[active, action] += alpha * delta
            active, action = next_active, next_action
    return w
