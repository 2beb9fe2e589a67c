"""Random numbers in blocks, and rollouts as arrays."""

import numpy as np


def uniforms(rng, block=512):
    while True:
        yield from rng.random(block)


def cdf(p):
    c = np.cumsum(p, axis=-1, dtype=np.float64)
    return c / c[..., -1:]


def invert(c, u):
    return int(c.searchsorted(next(u), side="right"))


def start(env, rng):
    return env.reset(seed=int(rng.integers(2**62)))[0]


def q_shape(env):
    return int(env.observation_space.n), int(env.action_space.n)


def rollout(env, c, u, rng, first=None):
    """Return states (T + 1), actions (T), rewards (T), and whether the episode terminated."""
    S, A, R = [start(env, rng)], [], []
    term = trunc = False
    while not (term or trunc):
        A.append(invert(c[S[-1]] if A or first is None else first, u))
        s, r, term, trunc, _ = env.step(A[-1])
        S.append(s)
        R.append(r)
    return np.array(S), np.array(A), np.array(R, dtype=np.float64), bool(term)
