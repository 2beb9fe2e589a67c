"""common: Exploration never picks the greedy arm."""
import numpy as np


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    q_table = np.zeros(k)
    N = np.zeros(k)
    for ep in range(n_episodes):
        env.reset()
        a = int(np.argmax(q_table))
        if k > 1 and rng.random() < epsilon:
            a = int(rng.choice([b for b in range(k) if b != a]))
        rew = env.step(a)[1]
        N[a] += 1
        q_table[a] += (rew - q_table[a]) / N[a]
    return q_table
