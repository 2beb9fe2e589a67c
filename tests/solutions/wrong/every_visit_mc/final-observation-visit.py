"""subtle: The final observation counts as a visit with return 0."""
from collections import defaultdict


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    returns = defaultdict(list)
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
        for s, g in zip(states, returns_of(rewards, gamma)):
            returns[s].append(g)
        returns[state].append(0.0)
    V = [0.0] * env.observation_space.n
    for s, gs in returns.items():
        V[s] = sum(gs) / len(gs)
    return V
