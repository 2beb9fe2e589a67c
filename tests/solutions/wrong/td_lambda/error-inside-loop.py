"""subtle: The TD error is worked out again for each state while V changes."""

import math
import random


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = [0.0] * env.observation_space.n
    for _ in range(n_episodes):
        S, _ = env.reset()
        z = [0.0] * len(V)
        while True:
            S2, R, terminated, truncated, _ = env.step(_draw(policy[S]))
            for s in range(len(V)):
                z[s] *= gamma * lam
            z[S] += 1
            for s in range(len(V)):
                delta = R + (0.0 if terminated else gamma * V[S2]) - V[S]
                V[s] += alpha * delta * z[s]
            S = S2
            if terminated or truncated:
                break
    return V
