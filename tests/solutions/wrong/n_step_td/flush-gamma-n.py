"""subtle: Shortened returns after truncation still discount the tail by gamma**n."""
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    u = np.random.rand()
    for a, p in enumerate(probs):
        u -= p
        if u < 0:
            return a
    return int(np.argmax(probs))


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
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
                    G += gamma**n * V[s2]
                old, _ = window.pop(0)
                V[old] += alpha * (G - V[old])
            s = s2
    return V
