"""Learning the policy itself, by making the actions that did well more likely."""

import gymnasium as gym
import numpy as np

from .episodes import play_episode
from .returns import discounted_returns


def softmax_policy(x: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The chance of each action in the state whose features are `x` (13.2)."""
    preferences = x @ theta
    odds = np.exp(preferences - max(preferences))
    return odds / odds.sum()


def softmax_action(x: np.ndarray, theta: np.ndarray, rng: np.random.Generator) -> int:
    return rng.choice(theta.shape[1], p=softmax_policy(x, theta))


def play_softmax_episode(
    env: gym.Env, features: np.ndarray, theta: np.ndarray, rng: np.random.Generator
) -> tuple[list[int], list[int], list[float]]:
    return play_episode(env, lambda state, _: softmax_action(features[state], theta, rng))


def log_policy_gradient(x: np.ndarray, action: int, theta: np.ndarray) -> np.ndarray:
    """The gradient, with respect to `theta`, of the logarithm of the action's chance (13.9)."""
    direction = -softmax_policy(x, theta)
    direction[action] += 1
    return x[:, None] * direction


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
    theta = initial_theta.copy()
    for _ in range(n_episodes):
        states, actions, rewards = play_softmax_episode(env, features, theta, rng)
        for t, G in enumerate(discounted_returns(rewards, gamma)):
            x = features[states[t]]
            theta += alpha * gamma**t * G * log_policy_gradient(x, actions[t], theta)
    return theta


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
    theta = initial_theta.copy()
    w = np.zeros(features.shape[1])
    for _ in range(n_episodes):
        states, actions, rewards = play_softmax_episode(env, features, theta, rng)
        for t, G in enumerate(discounted_returns(rewards, gamma)):
            x = features[states[t]]
            delta = G - x @ w
            w += alpha_w * delta * x
            theta += alpha_theta * gamma**t * delta * log_policy_gradient(x, actions[t], theta)
    return theta, w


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
    theta = initial_theta.copy()
    w = np.zeros(features.shape[1])
    for _ in range(n_episodes):
        state, _ = env.reset()
        discount = 1.0
        done = False
        while not done:
            x = features[state]
            action = softmax_action(x, theta, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            future = 0.0 if terminated else features[next_state] @ w
            delta = reward + gamma * future - x @ w
            w += alpha_w * delta * x
            theta += alpha_theta * discount * delta * log_policy_gradient(x, action, theta)
            discount *= gamma
            state = next_state
    return theta, w
