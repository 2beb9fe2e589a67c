"""Exploring and exploiting where there is only one state.

Here `env` is a bandit, whose `env.action_space.n` actions are called arms. Each episode is one
pull: `env.reset()`, and then one `env.step(arm)`, which pays a reward and terminates. The
observations mean nothing.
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
    Q, N = np.zeros(env.action_space.n), np.zeros(env.action_space.n)
    for _ in range(n_episodes):
        env.reset()
        arm = epsilon_greedy_action(Q, epsilon, rng)
        _, reward, _, _, _ = env.step(arm)
        N[arm] += 1
        Q[arm] = incremental_mean(Q[arm], reward, N[arm])
    return Q


def ucb_bandit(env: gym.Env, n_episodes: int, c: float, rng: np.random.Generator) -> np.ndarray:
    """Return Q, of shape (n_arms,): the mean reward of each arm, or 0 if never pulled (2.7).

    Each episode is one pull. While some arms are untried, pull one of those, in any order and
    whatever `c` is. After that, pull an arm with the highest upper confidence bound,
    Q[a] + c * sqrt(ln(t) / N[a]), where c >= 0. N[a] counts the earlier pulls of arm a. t is the
    number of the pull being chosen, counted from 1, so it is one more than the sum of N.
    There may be fewer episodes than arms.
    """
    Q, N = np.zeros(env.action_space.n), np.zeros(env.action_space.n)
    for t in range(1, n_episodes + 1):
        env.reset()
        bounds = Q + c * np.sqrt(np.log(t) / N) if N.all() else np.where(N == 0, np.inf, 0)
        arm = epsilon_greedy_action(bounds, 0.0, rng)
        _, reward, _, _, _ = env.step(arm)
        N[arm] += 1
        Q[arm] = incremental_mean(Q[arm], reward, N[arm])
    return Q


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
    n_arms = env.action_space.n
    H = np.zeros(n_arms)
    mean_reward = 0.0
    for t in range(1, n_episodes + 1):
        env.reset()
        weights = np.exp(H - H.max())
        pi = weights / weights.sum()
        arm = rng.choice(n_arms, p=pi)
        _, reward, _, _, _ = env.step(arm)
        if t == 1:
            mean_reward = float(reward)
        baseline = mean_reward if use_baseline else 0.0
        pulled = np.arange(n_arms) == arm
        H += alpha * (reward - baseline) * (pulled - pi)
        mean_reward = incremental_mean(mean_reward, reward, t)
    return H
