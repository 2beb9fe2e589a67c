"""Playing whole episodes, for the methods that learn only once an episode is over."""

from collections.abc import Callable

import gymnasium as gym


def play_episode(
    env: gym.Env, choose: Callable[[int, int], int]
) -> tuple[list[int], list[int], list[float]]:
    """Return an episode's states, actions and rewards. `choose(state, t)` picks each action."""
    states: list[int] = []
    actions, rewards = [], []
    state, _ = env.reset()
    done = False
    while not done:
        action = choose(state, len(states))
        next_state, reward, terminated, truncated, _ = env.step(action)
        states.append(state)
        actions.append(action)
        rewards.append(float(reward))
        state = next_state
        done = terminated or truncated
    return states, actions, rewards
