"""The policy ignores V, so an episode can be played first and its updates made afterwards."""

import numpy as np

from ._sampling import cdf, rollout, uniforms
from .returns import n_step_return


def td0(env, policy, n_episodes, alpha, gamma, rng):
    return n_step_td(env, policy, 1, n_episodes, alpha, gamma, rng)


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V, c, u = np.zeros(env.observation_space.n, np.float32), cdf(policy), uniforms(rng)
    for _ in range(n_episodes):
        S, _, R, term = rollout(env, c, u, rng)
        T = len(R)
        for t, h in enumerate(np.minimum(np.arange(T) + n, T)):
            tail = 0.0 if term and h == T else V[S[h]]
            V[S[t]] += alpha * (n_step_return(R[t:h], tail, gamma) - V[S[t]])
    return V
