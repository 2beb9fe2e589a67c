"""common: Every visit moves toward the whole episode's return."""
import numpy as np

def play(env, policy, rng):
    steps = []
    s, _ = env.reset()
    while True:
        a = int(rng.choice(env.action_space.n, p=policy[s]))
        s2, r, terminated, truncated, _ = env.step(a)
        steps.append((s, a, r))
        if terminated or truncated:
            return steps
        s = s2

def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]

def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        steps = play(env, policy, rng)
        states = [x[0] for x in steps]
        G = returns_of([x[2] for x in steps], gamma)
        for s, g in zip(states, G):
            V[s] += alpha * (G[0] - V[s])
    return V
