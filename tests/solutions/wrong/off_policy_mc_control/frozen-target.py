"""subtle: Greediness is judged by Q as it stood before the episode."""

from collections import defaultdict
import numpy as np


def pick(probs, rng):
    u = np.random.rand()
    for i, p in enumerate(probs):
        u -= p
        if u < 0:
            return i
    return len(probs) - 1


def play(env, act):
    states, actions, rewards = [], [], []
    s, _ = env.reset()
    while True:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        states.append(s)
        actions.append(a)
        rewards.append(r)
        s = s2
        if terminated or truncated:
            break
    return states, actions, rewards


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    C = defaultdict(float)
    for _ in range(n_episodes):
        states, actions, rewards = play(env, lambda s: pick(behavior[s], rng))
        best = {s: np.argmax(Q[s]) for s in states}
        G, W = 0.0, 1.0
        for s, a, r in reversed(list(zip(states, actions, rewards))):
            G = gamma * G + r
            C[s, a] += W
            Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if a != best[s]:
                break
            W /= behavior[s, a]
    return Q
