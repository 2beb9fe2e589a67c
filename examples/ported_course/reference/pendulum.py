"""A policy gradient with continuous actions, on Gymnasium's Pendulum."""

import numpy as np


def features(observation):
    """The observation (cos, sin, angular velocity), scaled to about 1, and a constant."""
    cos, sin, velocity = observation
    return np.array([cos, sin, velocity / 8, 1.0], dtype=float)


def gaussian_policy_gradient(env, weights, n_episodes, alpha, gamma, sigma, rng):
    """Improve a linear Gaussian policy by REINFORCE, and return its weights w, of shape (4,).

    Start from a copy of `weights`, and leave that argument as it is. At each step, draw the torque
    afresh from the normal distribution with mean w @ features(observation) and standard deviation
    `sigma`, which never changes. Give it to `env.step` as an array of shape (1,). Do not clip it,
    or the mean: the environment limits the torque by itself.

    Play `n_episodes` episodes, each from `env.reset()` until it is terminated or truncated, which
    may be after any number of steps. Let G_t = R_{t+1} + gamma R_{t+2} + ... be the return from
    step t to the episode's end, with no estimate of what would follow. After each episode of T
    steps, make one update:

        w <- w + alpha * (1 / T) * sum over t of (G_t - b) * grad log pi(A_t | S_t)

    The baseline b is the mean of that episode's T returns. Every gradient is taken at the weights
    that played the episode. There is no factor gamma ** t, and nothing else is normalised.

    Draw with `rng` or `np.random`, and fix no seed inside the function.
    """
    ### BEGIN SOLUTION
    w = np.array(weights, dtype=float)
    for _ in range(n_episodes):
        observation, _ = env.reset()
        scores, rewards, done = [], [], False
        while not done:
            x = features(observation)
            mean = w @ x
            action = rng.normal(mean, sigma)
            observation, reward, terminated, truncated, _ = env.step(np.array([action]))
            scores.append((action - mean) / sigma**2 * x)
            rewards.append(reward)
            done = terminated or truncated
        returns, G = [], 0.0
        for reward in reversed(rewards):
            G = reward + gamma * G
            returns.insert(0, G)
        advantages = np.array(returns) - np.mean(returns)
        w = w + alpha * (advantages @ np.array(scores)) / len(rewards)
    return w
    ### END SOLUTION
