"""common: Truncation is treated as termination."""
import numpy as np


def sample(probs, rng):
    return int(rng.choice(len(probs), p=probs))


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = sample(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            future = 0.0 if done else V[s2]
            V[s] += alpha * (r + gamma * future - V[s])
            s = s2
    return V
