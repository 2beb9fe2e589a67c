from collections import Counter, defaultdict

from exercises.exploration import explorer
from exercises.returns import incremental_mean
from exercises.toolbox import backwards, episode, follow, last_argmax, row


def _absorb(table, seen, samples):
    for key, gain in samples:
        seen[key] += 1
        table[key] = incremental_mean(table[key], gain, seen[key])


def _first_pairs(steps, gamma):
    # going backwards, the earliest visit is the last to write its key
    return {(x.state, int(x.action)): gain for x, gain in backwards(steps, gamma)}.items()


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V, seen = defaultdict(float), Counter()
    for _ in range(n_episodes):
        firsts = {x.state: gain for x, gain in backwards(episode(env, follow(policy)), gamma)}
        _absorb(V, seen, firsts.items())
    return V


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    V, seen = defaultdict(float), Counter()
    for _ in range(n_episodes):
        visits = backwards(episode(env, follow(policy)), gamma)
        _absorb(V, seen, ((x.state, gain) for x, gain in visits))
    return V


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        for x, gain in backwards(episode(env, follow(policy)), gamma):
            V[x.state] = (1 - alpha) * V[x.state] + alpha * gain
    return V


def mc_exploring_starts(env, n_episodes, gamma, rng):
    Q, seen = defaultdict(float), Counter()
    for _ in range(n_episodes):
        steps = episode(env, lambda s: last_argmax(row(Q, s, env)), env.action_space.sample())
        _absorb(Q, seen, _first_pairs(steps, gamma))
    return Q


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q, seen = defaultdict(float), Counter()
    act = explorer(env, lambda s: row(Q, s, env), epsilon)
    for _ in range(n_episodes):
        _absorb(Q, seen, _first_pairs(episode(env, act), gamma))
    return Q
