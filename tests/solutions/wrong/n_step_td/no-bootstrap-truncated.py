"""common: No bootstrap follows a truncation."""
import numpy as np


def sample(probs, rng):
    u = np.random.rand()
    for a, p in enumerate(probs):
        u -= p
        if u < 0:
            return a
    return int(np.argmax(probs))


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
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
                if not done:
                    G += gamma**len(window) * V[s2]
                old, _ = window.pop(0)
                V[old] += alpha * (G - V[old])
            s = s2
    return V
