"""common: Sums of returns are divided by n_episodes, not the visits."""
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

def first_visit_mc(env, policy, n_episodes, gamma, rng):
    nS = env.observation_space.n
    V, N = np.zeros(nS), np.zeros(nS)
    for _ in range(n_episodes):
        states, _, rewards = zip(*play(env, policy, rng))
        G = returns_of(rewards, gamma)
        for t, s in enumerate(states):
            if s not in states[:t]:
                N[s] += 1
                V[s] += G[t] / n_episodes
    return V
