"""common: Epsilon decays as 1/k."""
import numpy as np

def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == q.max())))

def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]

def mc_control(env, n_episodes, epsilon, gamma, rng):
    shape = (env.observation_space.n, env.action_space.n)
    Q, total, count = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    for k in range(n_episodes):
        s, _ = env.reset()
        visits, rewards = [], []
        while True:
            a = pick(Q[s], epsilon / (k + 1), rng)
            visits.append((s, a))
            s, r, terminated, truncated, _ = env.step(a)
            rewards.append(r)
            if terminated or truncated:
                break
        seen = set()
        for (s, a), g in zip(visits, returns_of(rewards, gamma)):
            if (s, a) in seen:
                continue
            seen.add((s, a))
            total[s, a] += g
            count[s, a] += 1
            Q[s, a] = total[s, a] / count[s, a]
    return Q
