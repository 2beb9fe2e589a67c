"""subtle: All errors in an episode are measured against the table from before it, so repeat visits overshoot."""
import random
from collections import defaultdict


def draw(p, rng):
    return random.choices(range(len(p)), weights=list(p))[0]


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = draw(policy[state], rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        old = V.copy()
        G = 0.0
        for t in range(len(states) - 1, -1, -1):
            G = rewards[t] + gamma * G
            s = states[t]
            V[s] += alpha * (G - old[s])
    return V
