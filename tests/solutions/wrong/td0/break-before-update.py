"""common: The loop breaks before the last step of an episode is learned from."""
import numpy as np


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = draw(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            if terminated or truncated:
                break
            future = 0.0 if terminated else V[s2]
            V[s] += alpha * (r + gamma * future - V[s])
            s = s2
    return V
