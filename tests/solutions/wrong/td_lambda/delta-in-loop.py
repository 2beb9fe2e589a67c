"""subtle: The TD error is recomputed for each state as V changes."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        z = np.zeros_like(V)
        state, _ = env.reset()
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(draw(policy[state], rng))
            done = terminated or truncated
            z *= gamma * lam
            z[state] += 1
            for i in range(len(V)):
                V[i] += alpha * (reward + gamma * V[next_state] * (not terminated) - V[state]) * z[i]
            state = next_state
    return V
