"""subtle: Relies on a tiny denominator for untried arms, which fails when c is 0."""
import numpy as np


def ucb_bandit(env, n_episodes, c, rng):
    q_table = np.zeros(env.action_space.n)
    N = np.zeros(env.action_space.n)
    for t in range(1, n_episodes + 1):
        bound = q_table + c * np.sqrt(np.log(t) / np.maximum(N, 1e-12))
        a = int(np.argmax(bound))
        env.reset()
        _, rew, _, _, _ = env.step(a)
        N[a] += 1
        q_table[a] += (rew - q_table[a]) / N[a]
    return q_table
