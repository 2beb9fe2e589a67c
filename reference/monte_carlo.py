"""Learning from the returns of whole episodes. Here every episode terminates."""

import gymnasium as gym
import numpy as np

from .episodes import play_episode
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
    n_states, n_actions = policy.shape
    V, counts = np.zeros(n_states), np.zeros(n_states)
    for _ in range(n_episodes):
        states, _, rewards = play_episode(env, lambda s, t: rng.choice(n_actions, p=policy[s]))
        seen = set()
        for s, G in zip(states, discounted_returns(rewards, gamma), strict=True):
            if s not in seen:
                seen.add(s)
                counts[s] += 1
                V[s] = incremental_mean(V[s], G, counts[s])
    return V


def every_visit_mc(
    env: gym.Env, policy: np.ndarray, n_episodes: int, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return V, of shape (n_states,), by every-visit Monte Carlo prediction (5.1).

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. V[s] is the
    mean of the discounted returns that followed all visits to s, and 0 if there was none. The
    observation that ends an episode may be any state's number, and is not a visit.
    """
    n_states, n_actions = policy.shape
    V, counts = np.zeros(n_states), np.zeros(n_states)
    for _ in range(n_episodes):
        states, _, rewards = play_episode(env, lambda s, t: rng.choice(n_actions, p=policy[s]))
        for s, G in zip(states, discounted_returns(rewards, gamma), strict=True):
            counts[s] += 1
            V[s] = incremental_mean(V[s], G, counts[s])
    return V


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
    n_states, n_actions = policy.shape
    V = np.zeros(n_states)
    for _ in range(n_episodes):
        states, _, rewards = play_episode(env, lambda s, t: rng.choice(n_actions, p=policy[s]))
        for s, G in zip(states, discounted_returns(rewards, gamma), strict=True):
            V[s] += alpha * (G - V[s])
    return V


def mc_exploring_starts(
    env: gym.Env, n_episodes: int, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Monte Carlo with exploring starts (5.3).

    `env.reset()` picks the random start state. Each episode's first action is uniformly random,
    and the rest are greedy in Q as it stood when the episode began. Q[s, a] is the mean of the
    discounted returns that followed the first visit to the pair (s, a) in each episode, and 0 if
    there was none. The observation that ends an episode may be any state's number.
    """
    n_states, n_actions = env.observation_space.n, env.action_space.n
    Q, counts = np.zeros((n_states, n_actions)), np.zeros((n_states, n_actions))

    def choose(s: int, t: int) -> int:
        return rng.choice(n_actions) if t == 0 else epsilon_greedy_action(Q[s], 0.0, rng)

    for _ in range(n_episodes):
        states, actions, rewards = play_episode(env, choose)
        average_first_visits(Q, counts, states, actions, discounted_returns(rewards, gamma))
    return Q


def mc_control(
    env: gym.Env, n_episodes: int, epsilon: float, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by on-policy Monte Carlo control (5.4).

    Draw every action epsilon-greedily, with a constant `epsilon`, from Q as it stood when the
    episode began. Q[s, a] is the mean of the discounted returns that followed the first visit to
    the pair (s, a) in each episode, and 0 if there was none. The observation that ends an episode
    may be any state's number.
    """
    n_states, n_actions = env.observation_space.n, env.action_space.n
    Q, counts = np.zeros((n_states, n_actions)), np.zeros((n_states, n_actions))

    def choose(s: int, t: int) -> int:
        return epsilon_greedy_action(Q[s], epsilon, rng)

    for _ in range(n_episodes):
        states, actions, rewards = play_episode(env, choose)
        average_first_visits(Q, counts, states, actions, discounted_returns(rewards, gamma))
    return Q


def average_first_visits(
    Q: np.ndarray, counts: np.ndarray, states: list[int], actions: list[int], returns: np.ndarray
) -> None:
    """Take the return after each pair's first visit into that pair's mean."""
    seen = set()
    for s, a, G in zip(states, actions, returns, strict=True):
        if (s, a) not in seen:
            seen.add((s, a))
            counts[s, a] += 1
            Q[s, a] = incremental_mean(Q[s, a], G, counts[s, a])
