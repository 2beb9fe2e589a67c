"""common: Every reset is given the same seed."""


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset(seed=42)
        done = False
        while not done:
            action = draw(policy[state], rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        G = 0.0
        for t in range(len(states) - 1, -1, -1):
            G = rewards[t] + gamma * G
            s = states[t]
            V[s] += alpha * (G - V[s])
    return V
