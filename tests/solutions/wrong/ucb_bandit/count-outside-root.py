"""common: The count is outside the square root."""
import numpy as np


def ucb_bandit(env, n_episodes, c, rng):
    Q = np.zeros(env.action_space.n)
    N = np.zeros(env.action_space.n)
    for t in range(1, n_episodes + 1):
        if (N == 0).any():
            action = int(np.argmin(N))
        else:
            bound = Q + c * np.sqrt(np.log(t)) / N
            action = int(np.argmax(bound))
        env.reset()
        _, reward, _, _, _ = env.step(action)
        N[action] += 1
        Q[action] += (reward - Q[action]) / N[action]
    return Q
