"""subtle: Traces are cleared after termination but not after truncation."""
import random
import numpy as np


def _sample(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = np.zeros(env.observation_space.n)
    z = np.zeros_like(V)
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            s_next, rew, term, trunc, _ = env.step(_sample(policy[s], rng))
            done = term or trunc
            td_error = rew + gamma * V[s_next] * (not term) - V[s]
            z *= gamma * lam
            z[s] += 1
            V += alpha * td_error * z
            s = s_next
            if term:
                z[:] = 0
    return V
