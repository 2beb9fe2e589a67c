"""common: The set of seen states is not cleared between episodes."""

from collections import defaultdict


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


def returns_of(episode, gamma):
    out = []
    g = 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    seen = set()
    returns = defaultdict(list)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        for (s, a, r), G in zip(episode, returns_of(episode, gamma)):
            if s not in seen:
                seen.add(s)
                returns[s].append(G)
    return {s: sum(g) / len(g) for s, g in returns.items()}
