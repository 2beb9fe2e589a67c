"""common: Uses the UCB1 bonus with an extra 2 under the root."""
import numpy as np


def ucb_bandit(env, n_episodes, c, rng):
    Q = np.zeros(env.action_space.n)
    N = np.zeros(env.action_space.n)
    for t in range(1, n_episodes + 1):
        if (N == 0).any():
            a = int(np.argmin(N))
        else:
            bound = Q + c * np.sqrt(2 * np.log(t) / N)
            a = int(np.argmax(bound))
        env.reset()
        _, r, _, _, _ = env.step(a)
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q
