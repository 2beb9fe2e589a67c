"""Two better targets for TD control: one with less variance, and one with less bias."""

import gymnasium as gym
import numpy as np

from .exploration import epsilon_greedy_action, epsilon_greedy_probabilities


def expected_sarsa(
    env: gym.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Expected Sarsa with step size `alpha` (6.6).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    The target uses the mean value of the next state's actions, weighted by their epsilon-greedy
    chances under Q as it stands just before the update. The next action may be drawn before or
    after the update.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts, so bootstrap. If both, `terminated` wins.
    """
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy_action(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            chances = epsilon_greedy_probabilities(Q[next_state], epsilon)
            future = 0.0 if terminated else chances @ Q[next_state]
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state = next_state
    return Q


def double_q_learning(
    env: gym.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (Q1, Q2), each of shape (n_states, n_actions), by Double Q-learning (6.7).

    Draw each action epsilon-greedily from Q1 + Q2 as they stand at the draw, with a constant
    `epsilon`. The next action may be drawn before or after the update.

    At every step, toss a fresh fair coin to pick the one table that is updated, with step size
    `alpha`. That table also names the best action of the next state, with ties broken in any way.
    The target uses the other table's value of that one action.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts, so bootstrap. If both, `terminated` wins.
    """
    Q1, Q2 = np.zeros((2, env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy_action(Q1[state] + Q2[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            Q, other = (Q1, Q2) if rng.integers(2) == 0 else (Q2, Q1)
            future = 0.0 if terminated else other[next_state, any_best(Q[next_state], rng)]
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state = next_state
    return Q1, Q2


def any_best(q_values: np.ndarray, rng: np.random.Generator) -> int:
    """Return one of the actions with the highest value."""
    highest = max(q_values)
    return int(rng.choice([a for a, value in enumerate(q_values) if value == highest]))
