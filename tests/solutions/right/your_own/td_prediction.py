import numpy as np

from .monte_carlo import batch
from .returns import check_unit


def td0(env, policy, n_episodes, alpha, gamma, rng):
    check_unit(alpha=alpha, gamma=gamma)
    V = {}
    for states, _, rewards, terminated in batch(env, policy, n_episodes, rng):
        for s, r, s2 in zip(states, rewards, states[1:-1] + [None if terminated else states[-1]]):
            V[s] = (1 - alpha) * V.get(s, 0.0) + alpha * r + alpha * gamma * V.get(s2, 0.0)
    return V


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    """The n-step error is a discounted sum of one-step errors, all from the present table."""
    check_unit(alpha=alpha, gamma=gamma)
    if n < 1:
        raise ValueError("n must be at least 1")
    V = np.zeros(env.observation_space.n + 1)  # the extra state is the end
    for states, _, rewards, terminated in batch(env, policy, n_episodes, rng):
        if terminated:
            states[-1] = -1
        for t in range(len(rewards)):
            V[states[t]] += alpha * sum(
                gamma ** (k - t) * (rewards[k] + gamma * V[states[k + 1]] - V[states[k]])
                for k in range(t, min(t + n, len(rewards)))
            )
    return V[:-1].astype(np.float32)
