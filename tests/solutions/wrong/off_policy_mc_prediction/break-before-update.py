"""subtle: Stops at an action the target never takes before updating that visit."""
import numpy as np


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


def play_episode(env, chances, rng):
    trajectory = []
    s, _ = env.reset()
    while True:
        a = _sample(chances(s), rng)
        s_next, rew, term, trunc, _ = env.step(a)
        trajectory.append((s, a, rew))
        if term or trunc:
            return trajectory
        s = s_next


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))
    C = np.zeros_like(q_table)
    for ep in range(n_episodes):
        trajectory = play_episode(env, lambda s: behavior[s], rng)
        G, W = 0.0, 1.0
        for t in reversed(range(len(trajectory))):
            s, a, rew = trajectory[t]
            G = gamma * G + rew
            if target[s, a] == 0:
                break
            if W > 0:
                C[s, a] += W
                q_table[s, a] += W / C[s, a] * (G - q_table[s, a])
            W *= target[s, a] / behavior[s, a]
    return q_table
