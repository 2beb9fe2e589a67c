"""subtle: All updates wait for the end of the episode, so actions are drawn from a stale table."""
import random
import numpy as np


def greedy(q, rng):
    return int(rng.choice(np.flatnonzero(np.asarray(q) == np.max(q))))


def choose(q, eps, rng):
    if random.random() < eps:
        return random.randrange(len(q))
    return greedy(q, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]

    def learn(window, tail):
        G = tail
        for _, _, r in reversed(window):
            G = r + gamma * G
        s, a, _ = window.pop(0)
        Q[s][a] += alpha * (G - Q[s][a])

    for episode in range(n_episodes):
        window = []
        s, _ = env.reset()
        a = choose(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            window.append((s, a, r))
            s, a = s2, choose(Q[s2], epsilon, rng)
        for i in range(len(window)):
            if i + n < len(window):
                tail = Q[window[i + n][0]][window[i + n][1]]
            else:
                tail = 0.0 if terminated else Q[s][a]
            learn(window[i:i + n], tail)
    return Q
