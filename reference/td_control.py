"""Learning how to act, step by step."""

import gymnasium as gym
import numpy as np

from .exploration import epsilon_greedy_action
from .returns import n_step_return


def sarsa(
    env: gym.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Sarsa with step size `alpha` (6.4).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    The next action is drawn before the update, used in the target, and then taken.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: the next action is drawn and used in the
    target, but never taken. If both, `terminated` wins.
    """
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        action = next_action = epsilon_greedy_action(Q[state], epsilon, rng)
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            if not terminated:
                next_action = epsilon_greedy_action(Q[next_state], epsilon, rng)
            future = 0.0 if terminated else Q[next_state, next_action]
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state, action = next_state, next_action
    return Q


def n_step_sarsa(
    env: gym.Env,
    n: int,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by n-step Sarsa with step size `alpha` (7.2).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    After each step the next action is drawn first. Then the visit of n steps ago is updated, with
    that action in its target, and then the action is taken. Update the visits in order, each from
    the table as it then stands. That includes the last n - 1 visits of an episode, whose returns
    have fewer rewards. n >= 1, and n may exceed the episode's length.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: one next action is drawn, never taken, and
    serves all the remaining updates. If both, `terminated` wins.
    """
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        action = next_action = epsilon_greedy_action(Q[state], epsilon, rng)
        waiting, rewards = [], []  # the visits not yet updated, and the rewards since
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            waiting.append((state, action))
            rewards.append(float(reward))
            if not terminated:
                next_action = epsilon_greedy_action(Q[next_state], epsilon, rng)
            while len(waiting) == n or (done and waiting):
                future = 0.0 if terminated else Q[next_state, next_action]
                G = n_step_return(rewards, future, gamma)
                visit = waiting.pop(0)
                rewards.pop(0)
                Q[visit] += alpha * (G - Q[visit])
            state, action = next_state, next_action
    return Q


def q_learning(
    env: gym.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by Q-learning with step size `alpha` (6.5).

    Draw each action epsilon-greedily from Q as it stands at the draw, with a constant `epsilon`.
    The target uses the best value of the next state, whichever action is taken there. The next
    action may be drawn before or after the update.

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
            future = 0.0 if terminated else max(Q[next_state])
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state = next_state
    return Q
