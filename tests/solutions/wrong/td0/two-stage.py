"""subtle: V[s] is scaled down before V[next] is read, which is wrong on a self-loop."""
import numpy as np

def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = rng.choice(env.action_space.n, p=policy[s])
            s2, r, terminated, truncated, _ = env.step(a)
            V[s] *= 1 - alpha
            target = r if terminated else r + gamma * V[s2]
            V[s] += alpha * target
            done = terminated or truncated
            s = s2
    return V
