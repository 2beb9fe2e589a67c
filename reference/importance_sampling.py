"""Learning about one policy from the episodes of another. Here every episode terminates.

target[s, a] and behavior[s, a] are the chances that each policy takes action a in state s.
"""

import gymnasium as gym
import numpy as np

from .episodes import play_episode
from .returns import discounted_returns


def importance_ratio(
    states: list[int], actions: list[int], target: np.ndarray, behavior: np.ndarray
) -> float:
    """Return the product of target[s, a] / behavior[s, a] over the steps of an episode (5.5).

    `states` and `actions` are lists of the same length, one or more. `behavior` gives every
    action taken a chance above 0. The ratio may be 0, tiny or huge: do not clip or round it.
    """
    ratio = 1.0
    for s, a in zip(states, actions, strict=True):
        ratio *= target[s, a] / behavior[s, a]
    return ratio


def ordinary_importance_sampling(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the estimate of the start state's value under `target` after each episode (5.5).

    The result has shape (n_episodes,). `env` has one start state. Act by `behavior`, and play
    every episode to its end. Each whole episode gives one discounted return and one importance
    ratio. The estimate is the sum of ratio times return so far, divided by the number of episodes
    so far, those with a ratio of 0 included.
    """
    n_actions = behavior.shape[1]
    estimates = np.zeros(n_episodes)
    total = 0.0
    for episode in range(n_episodes):
        states, actions, rewards = play_episode(
            env, lambda s, t: rng.choice(n_actions, p=behavior[s])
        )
        ratio = importance_ratio(states, actions, target, behavior)
        total += ratio * discounted_returns(rewards, gamma)[0]
        estimates[episode] = total / (episode + 1)
    return estimates


def weighted_importance_sampling(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the estimate of the start state's value under `target` after each episode (5.5).

    The result has shape (n_episodes,). `env` has one start state. Act by `behavior`, and play
    every episode to its end. Each whole episode gives one discounted return and one importance
    ratio. The estimate is the sum of ratio times return so far, divided by the sum of the ratios
    so far, however small that is. It is 0 while that sum is exactly 0.
    """
    n_actions = behavior.shape[1]
    estimates = np.zeros(n_episodes)
    total = weight = 0.0
    for episode in range(n_episodes):
        states, actions, rewards = play_episode(
            env, lambda s, t: rng.choice(n_actions, p=behavior[s])
        )
        ratio = importance_ratio(states, actions, target, behavior)
        total += ratio * discounted_returns(rewards, gamma)[0]
        weight += ratio
        estimates[episode] = total / weight if weight > 0 else 0.0
    return estimates


def off_policy_mc_control(
    env: gym.Env, behavior: np.ndarray, n_episodes: int, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by off-policy Monte Carlo control (5.7).

    Act by `behavior`, and learn the values of the greedy policy by weighted importance sampling.
    After each episode, go through every visit from last to first. Update the visit's Q[s, a],
    with a weight that covers the later steps only, and stop once the action taken is not greedy
    in the just-updated Q. The rewards leave no ties that matter.
    """
    n_states, n_actions = behavior.shape
    Q, C = np.zeros((n_states, n_actions)), np.zeros((n_states, n_actions))
    for _ in range(n_episodes):
        states, actions, rewards = play_episode(
            env, lambda s, t: rng.choice(n_actions, p=behavior[s])
        )
        G, W = 0.0, 1.0
        for t in reversed(range(len(states))):
            s, a = states[t], actions[t]
            G = rewards[t] + gamma * G
            C[s, a] += W
            Q[s, a] += W / C[s, a] * (G - Q[s, a])
            if a != Q[s].argmax():
                break
            W /= behavior[s, a]
    return Q
