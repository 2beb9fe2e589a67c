"""common: The bootstrap value is discounted only once."""
import random
import numpy as np


def sample(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for ep in range(n_episodes):
        s, _ = env.reset()
        window = []
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(sample(policy[s], rng))
            done = terminated or truncated
            window.append((s, r))
            while len(window) == n or (done and window):
                G = sum(gamma**k * x for k, (_, x) in enumerate(window))
                if not terminated:
                    G += gamma * V[s2]
                old, _ = window.pop(0)
                V[old] += alpha * (G - V[old])
            s = s2
    return V
