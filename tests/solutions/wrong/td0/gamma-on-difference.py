"""common: Gamma multiplies the current value too."""
import random


def draw(p, rng):
    return random.choices(range(len(p)), weights=list(p))[0]


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for episode in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = draw(policy[s], rng)
            s2, r, terminated, truncated, _ = env.step(a)
            future = 0.0 if terminated else V[s2]
            V[s] += alpha * (r + gamma * (future - V[s]))
            if terminated or truncated:
                break
            s = s2
    return V
