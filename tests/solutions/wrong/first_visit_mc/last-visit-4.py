"""common: Walking backwards with a seen set picks the last visit."""


def returns_of(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = [0.0] * env.observation_space.n
    N = [0.0] * env.observation_space.n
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
        G = returns_of(rewards, gamma)
        seen = set()
        for t, s in reversed(list(enumerate(states))):
            if s not in seen:
                seen.add(s)
                N[s] += 1
                V[s] += (G[t] - V[s]) / N[s]
    return V
