"""subtle: An arm counts as untried whenever its estimate is 0."""
import numpy as np


def ucb_bandit(env, n_episodes, c, rng):
    Q = np.zeros(env.action_space.n)
    N = np.zeros(env.action_space.n)
    for t in range(1, n_episodes + 1):
        if (Q == 0).any():
            a = int(np.flatnonzero(Q == 0)[0])
        else:
            bound = Q + c * np.sqrt(np.log(t) / N)
            a = int(np.argmax(bound))
        env.reset()
        _, r, _, _, _ = env.step(a)
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q
