"""common: The first-visit test looks at the state instead of the pair."""


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def greedy(q, rng):
    return max(range(len(q)), key=lambda a: (q[a], a))


def choose(q, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(q)))
    return greedy(q, rng)


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    N = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = choose(Q[state], epsilon, rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        G = returns_of(rewards, gamma)
        pairs = list(zip(states, actions))
        for t, (s, a) in enumerate(pairs):
            if states.index(s) == t:
                N[s][a] += 1
                Q[s][a] += (G[t] - Q[s][a]) / N[s][a]
    return Q
