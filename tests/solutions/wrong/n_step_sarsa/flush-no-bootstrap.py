"""subtle: After truncation the remaining shorter returns do not bootstrap."""
import numpy as np


def greedy(q, rng):
    return int(rng.choice(np.flatnonzero(np.asarray(q) == np.max(q))))


def choose(q, eps, rng):
    p = np.full(len(q), eps / len(q))
    p[greedy(q, rng)] += 1 - eps
    return int(np.random.choice(len(q), p=p))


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
            if len(window) == n:
                learn(window, 0.0 if terminated else Q[s][a])
        while window:
            learn(window, 0.0)
    return Q
