import math
from collections import defaultdict

import numpy as np

from .exploration import Table, _own, race
from .returns import check_unit, tails


def play(env, act, first=None, seed=None):
    """Return states (the last observation included), actions, rewards, terminated."""
    state, _ = env.reset() if seed is None else env.reset(seed=seed)
    states, actions, rewards = [int(state)], [], []
    while True:
        actions.append(first if first is not None and not actions else act(states[-1]))
        state, reward, terminated, truncated, _ = env.step(actions[-1])
        states.append(int(state))
        rewards.append(float(reward))
        if terminated or truncated:
            return states, actions, rewards, bool(terminated)


def batch(env, policy, n_episodes, rng, reseed=False):
    """A fixed policy learns nothing, so play all the episodes first."""
    if not np.allclose(np.sum(policy, axis=1), 1):
        raise ValueError("each row of the policy must sum to 1")
    child = rng.spawn(1)[0]
    return [
        play(env, lambda s: race(policy[s], child), seed=_own.getrandbits(31) if reseed else None)
        for _ in range(n_episodes)
    ]


def _returns_by_state(episode, gamma):
    found = defaultdict(list)
    for s, g in zip(episode[0], tails(episode[2], gamma)):
        found[s].append(g)
    return found


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    seen = defaultdict(list)
    for episode in batch(env, policy, n_episodes, rng):
        for s, gs in _returns_by_state(episode, gamma).items():
            seen[s].append(gs[0])
    return {s: math.fsum(gs) / len(gs) for s, gs in seen.items()}


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    total, count = np.zeros((2, env.observation_space.n))
    for states, _, rewards, _ in batch(env, policy, n_episodes, rng, reseed=True):  # a new seed each
        np.add.at(total, states[:-1], tails(rewards, gamma))
        np.add.at(count, states[:-1], 1)
    return (total / np.maximum(count, 1)).astype(np.float32)


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    """The closed form of k moves, last visit to first."""
    check_unit(alpha=alpha)
    V = defaultdict(float)
    for episode in batch(env, policy, n_episodes, rng):
        for s, gs in _returns_by_state(episode, gamma).items():
            V[s] = (1 - alpha) ** len(gs) * V[s] + alpha * sum((1 - alpha) ** i * g for i, g in enumerate(gs))
    return V


def _control(env, n_episodes, epsilon, gamma, firsts):
    table, total, count = Table(env, epsilon), defaultdict(float), defaultdict(int)
    for i in range(n_episodes):
        states, actions, rewards, _ = play(env, table.draw, firsts[i])
        pairs, G = list(zip(states, actions)), tails(rewards, gamma)
        for pair in set(pairs):
            total[pair] += G[pairs.index(pair)]
            count[pair] += 1
            table.write(*pair, total[pair] / count[pair])
    return table


def mc_exploring_starts(env, n_episodes, gamma, rng):
    firsts = rng.integers(env.action_space.n, size=n_episodes).tolist()
    return _control(env, n_episodes, 0.0, gamma, firsts).sparse()


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q = _control(env, n_episodes, epsilon, gamma, [None] * n_episodes).Q
    return {s: row for s, row in enumerate(Q) if row.any()}
