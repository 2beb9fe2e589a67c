"""common: The action taken is redrawn after the update."""
import numpy as np


def _choose(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        E = np.zeros(q_table.shape)
        s, _ = env.reset()
        a = _choose(q_table[s], epsilon, rng)
        while True:
            s_next, rew, term, trunc, _ = env.step(a)
            a_next = _choose(q_table[s_next], epsilon, rng)
            td_error = rew - q_table[s, a]
            if not term:
                td_error += gamma * q_table[s_next, a_next]
            E *= gamma * lam
            E[s, a] = 1
            q_table += alpha * td_error * E
            if term or trunc:
                break
            s, a = s_next, _choose(q_table[s_next], epsilon, rng)
    return q_table
