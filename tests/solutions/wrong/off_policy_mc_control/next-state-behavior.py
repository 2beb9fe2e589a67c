"""subtle: The weight divides by the behavior chance of the action in the first state of the episode."""
from collections import defaultdict
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    C = defaultdict(lambda: np.zeros(env.action_space.n))
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = draw(behavior[state], rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        G, W = 0.0, 1.0
        for s, a, r in reversed(list(zip(states, actions, rewards))):
            G = gamma * G + r
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            if a != np.argmax(Q[s]):
                break
            W /= behavior[states[0], a]
    return Q
