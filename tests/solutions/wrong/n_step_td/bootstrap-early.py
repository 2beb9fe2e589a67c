"""common: Within an episode, bootstraps from the state one step too early."""
import numpy as np
from collections import deque

def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)

    def learn(window, tail):
        G = tail
        for _, reward in reversed(window):
            G = reward + gamma * G
        first, _ = window.popleft()
        V[first] += alpha * (G - V[first])

    for _ in range(n_episodes):
        s, _ = env.reset()
        window = deque()
        while True:
            s2, r, term, trunc, _ = env.step(rng.choice(len(policy[s]), p=policy[s]))
            window.append((s, r))
            if term or trunc:
                break
            if len(window) == n:
                learn(window, V[s])
            s = s2
        while window:
            learn(window, 0.0 if term else V[s2])
    return V
