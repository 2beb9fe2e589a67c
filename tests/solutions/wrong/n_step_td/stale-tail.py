"""subtle: After truncation the bootstrap value is read once for all remaining visits."""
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
                learn(window, V[s2])
            s = s2
        tail = 0.0 if term else V[s2]
        while window:
            learn(window, tail)
    return V
