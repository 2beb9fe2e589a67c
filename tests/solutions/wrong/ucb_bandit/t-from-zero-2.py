"""common: t is counted from 0."""
import numpy as np


def ucb_bandit(env, n_episodes, c, rng):
    q_table = np.zeros(env.action_space.n)
    N = np.zeros(env.action_space.n)
    for t in range(n_episodes):
        if (N == 0).any():
            a = int(np.argmin(N))
        else:
            bound = q_table + c * np.sqrt(np.log(t) / N)
            a = int(np.argmax(bound))
        env.reset()
        _, rew, _, _, _ = env.step(a)
        N[a] += 1
        q_table[a] += (rew - q_table[a]) / N[a]
    return q_table
