"""common: The weight is multiplied by the behaviour chance."""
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

def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = np.zeros(behavior.shape)
    C = np.zeros(behavior.shape)
    for _ in range(n_episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(play(env, behavior, rng)):
            G = gamma * G + r
            C[s, a] += W
            Q[s, a] += W / C[s, a] * (G - Q[s, a])
            if a != np.argmax(Q[s]):
                break
            W *= behavior[s, a]
    return Q
