"""subtle: The tail value is read once for all the remaining updates after truncation."""
import numpy as np


def sample(probs, rng):
    return int(rng.choice(len(probs), p=probs))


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
            tail = V[s2]
            while len(window) == n or (done and window):
                G = sum(gamma**k * x for k, (_, x) in enumerate(window))
                if not terminated:
                    G += gamma**len(window) * tail
                old, _ = window.pop(0)
                V[old] += alpha * (G - V[old])
            s = s2
    return V
