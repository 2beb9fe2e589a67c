"""common: Traces decay after the increment and before the update."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for ep in range(n_episodes):
        z = np.zeros_like(V)
        s, _ = env.reset()
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(draw(policy[s], rng))
            done = term or trunc
            delta = r + gamma * V[s2] * (not term) - V[s]
            z[s] += 1
            z *= gamma * lam
            V += alpha * delta * z
            s = s2
    return V
