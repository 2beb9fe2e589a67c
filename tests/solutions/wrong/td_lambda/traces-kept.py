"""common: Traces carry over between episodes."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = np.zeros(env.observation_space.n)
    z = np.zeros_like(V)
    for episode in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(draw(policy[state], rng))
            done = terminated or truncated
            delta = reward + gamma * V[next_state] * (not terminated) - V[state]
            z *= gamma * lam
            z[state] += 1
            V += alpha * delta * z
            state = next_state
    return V
