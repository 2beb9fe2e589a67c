"""subtle: The table entry of the terminal observation is set to 0, wiping out a real state."""
from collections import defaultdict


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for episode in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = draw(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            if terminated:
                V[s2] = 0.0
            future = V[s2]
            V[s] += alpha * (r + gamma * future - V[s])
            if terminated or truncated:
                break
            s = s2
    return V
