"""More ways to learn about one policy while following another.

target[s, a] and behavior[s, a] are the chances that each policy takes action a in state s. Neither
policy ever changes. A step's ratio is target[s, a] / behavior[s, a]. It may be 0, tiny or large:
do not clip or round it.
"""

import gymnasium as gym
import numpy as np

from .episodes import play_episode
from .returns import n_step_return


def off_policy_mc_prediction(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), of `target` by weighted importance sampling (5.6).

    Act by `behavior`, and play every episode to its end; every episode terminates. Q[s, a] is the
    weighted mean of the discounted returns after every visit to the pair. A visit's weight is the
    product of the ratios of the later steps of its episode, without the visit's own, so the last
    visit has weight 1. Q[s, a] is 0 while its weights sum to exactly 0.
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
            W *= target[s, a] / behavior[s, a]
            if W == 0:
                break
    return Q


def per_decision_importance_sampling(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the estimate of the start state's value under `target` after each episode (5.9).

    The result has shape (n_episodes,). `env` has one start state. Act by `behavior`, and play
    every episode to its end; every episode terminates. An episode's per-decision return is the
    sum over its steps t = 0, 1, ... of gamma**t times the step's reward times the product of the
    ratios of steps 0 to t, that step's own included. The estimate is the plain mean of those
    returns over all the episodes so far.
    """
    n_actions = behavior.shape[1]
    estimates = np.zeros(n_episodes)
    total = 0.0
    for episode in range(n_episodes):
        states, actions, rewards = play_episode(
            env, lambda s, t: rng.choice(n_actions, p=behavior[s])
        )
        G, ratio = 0.0, 1.0
        for t, (s, a) in enumerate(zip(states, actions, strict=True)):
            ratio *= target[s, a] / behavior[s, a]
            G += gamma**t * ratio * rewards[t]
        total += G
        estimates[episode] = total / (episode + 1)
    return estimates


def off_policy_n_step_sarsa(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n: int,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), of `target` by off-policy n-step Sarsa (7.3).

    Act by `behavior`. A visit moves Q[s, a] by alpha * rho * (G - Q[s, a]). G is its n-step
    return, which ends in the value of the state and action n steps later. rho is the product of
    the ratios of the n actions after the visit's own, so it includes the action whose value ends
    G. Where the episode terminates sooner, rho covers the later actions that were taken, and is 1
    if there were none.

    Update the visits in order, each from the table as it then stands. That includes the last
    n - 1 visits of an episode, whose returns have fewer rewards. n >= 1, and n may exceed the
    episode's length.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: one next action is drawn from `behavior` and
    never taken, and its value and its ratio serve all the remaining updates. If both,
    `terminated` wins.
    """
    n_states, n_actions = behavior.shape
    Q = np.zeros((n_states, n_actions))
    for _ in range(n_episodes):
        state, _ = env.reset()
        action = next_action = rng.choice(n_actions, p=behavior[state])
        waiting, rewards = [], []  # the visits not yet updated, and the rewards since
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            waiting.append((state, action))
            rewards.append(float(reward))
            if not terminated:
                next_action = rng.choice(n_actions, p=behavior[next_state])
            while len(waiting) == n or (done and waiting):
                future = 0.0 if terminated else Q[next_state, next_action]
                G = n_step_return(rewards, future, gamma)
                visit = waiting.pop(0)
                rewards.pop(0)
                later = waiting if terminated else [*waiting, (next_state, next_action)]
                rho = 1.0
                for s, a in later:
                    rho *= target[s, a] / behavior[s, a]
                Q[visit] += alpha * rho * (G - Q[visit])
            state, action = next_state, next_action
    return Q


def n_step_tree_backup(
    env: gym.Env,
    target: np.ndarray,
    behavior: np.ndarray,
    n: int,
    n_episodes: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), of `target` by n-step tree backup (7.5).

    Act by `behavior`. A visit moves Q[s, a] by `alpha` toward its tree-backup return, which spans
    n rewards and uses no ratios. A one-step return is the reward plus gamma times the mean of the
    next state's Q, weighted by `target`. In a longer return, the action taken in the next state
    counts in that mean with its own return, one step shorter, in place of its Q.

    Update the visits in order, each from the table as it then stands. That includes the last
    n - 1 visits of an episode, whose returns have fewer rewards. n >= 1, and n may exceed the
    episode's length.

    The observation that comes with `terminated` may be any state's number, and has no future
    value. After `truncated` the future still counts: the last step has its usual one-step return.
    If both, `terminated` wins.
    """
    n_states, n_actions = behavior.shape
    Q = np.zeros((n_states, n_actions))
    for _ in range(n_episodes):
        state, _ = env.reset()
        waiting, rewards = [], []  # the visits not yet updated, and the rewards since
        done = False
        while not done:
            action = rng.choice(n_actions, p=behavior[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            waiting.append((state, action))
            rewards.append(float(reward))
            while len(waiting) == n or (done and waiting):
                future = 0.0 if terminated else target[next_state] @ Q[next_state]
                G = rewards[-1] + gamma * future
                for k in reversed(range(1, len(waiting))):
                    s, a = waiting[k]
                    others = target[s] @ Q[s] - target[s, a] * Q[s, a]
                    G = rewards[k - 1] + gamma * (others + target[s, a] * G)
                visit = waiting.pop(0)
                rewards.pop(0)
                Q[visit] += alpha * (G - Q[visit])
            state = next_state
    return Q
