"""Learning a policy's values step by step, from estimates of what comes next."""

import gymnasium as gym
import numpy as np

from .returns import n_step_return


def td0(
    env: gym.Env,
    policy: np.ndarray,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return V, of shape (n_states,), by TD(0) (6.1).

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. After every
    step, move V[s] the share `alpha` of the way to the reward plus gamma times the value of the
    next state.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts, so bootstrap. If both, `terminated` wins.
    """
    n_states, n_actions = policy.shape
    V = np.zeros(n_states)
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = rng.choice(n_actions, p=policy[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            future = 0.0 if terminated else V[next_state]
            V[state] += alpha * (reward + gamma * future - V[state])
            state = next_state
    return V


def n_step_td(
    env: gym.Env,
    policy: np.ndarray,
    n: int,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return V, of shape (n_states,), by n-step TD (7.1).

    Play `n_episodes` episodes, taking action a in state s with chance policy[s, a]. Each visit
    moves V[s] the share `alpha` of the way to its n-step return. Update the visits in order, each
    from the table as it then stands. That includes the last n - 1 visits of an episode, whose
    returns have fewer rewards. n >= 1, and n may exceed the episode's length.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts, so every remaining visit bootstraps from the
    last observation. If both, `terminated` wins.
    """
    n_states, n_actions = policy.shape
    V = np.zeros(n_states)
    for _ in range(n_episodes):
        state, _ = env.reset()
        waiting, rewards = [], []  # the visits not yet updated, and the rewards since
        done = False
        while not done:
            action = rng.choice(n_actions, p=policy[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            waiting.append(state)
            rewards.append(float(reward))
            while len(waiting) == n or (done and waiting):
                future = 0.0 if terminated else V[next_state]
                G = n_step_return(rewards, future, gamma)
                visit = waiting.pop(0)
                rewards.pop(0)
                V[visit] += alpha * (G - V[visit])
            state = next_state
    return V
