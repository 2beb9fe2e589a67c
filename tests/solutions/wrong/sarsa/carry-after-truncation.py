"""subtle: After truncation the unused drawn action opens the next episode."""
import numpy as np

def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == q.max())))

def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    truncated = terminated = False
    for ep in range(n_episodes):
        s, _ = env.reset()
        a = a2 if truncated and not terminated else pick(Q[s], epsilon, rng)
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = pick(Q[s2], epsilon, rng)
            future = 0.0 if terminated else Q[s2, a2]
            Q[s, a] += alpha * (r + gamma * future - Q[s, a])
            if terminated or truncated:
                break
            s, a = s2, a2
    return Q
