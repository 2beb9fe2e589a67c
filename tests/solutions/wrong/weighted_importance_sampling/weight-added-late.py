"""common: The sum of weights is increased only after the update."""



def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    done = False
    while not done:
        a = int(rng.choice(len(policy[s]), p=policy[s]))
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        done = terminated or truncated
        s = s2
    return episode


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    history = []
    v = C = 0.0
    for _ in range(n_episodes):
        G, W = 0.0, 1.0
        for s, a, r in play(env, behavior, rng)[::-1]:
            G = gamma * G + r
            W *= target[s][a] / behavior[s][a]
        if C > 0:
            v += W / C * (G - v)
        C += W
        history.append(v)
    return history
