import math
from collections import defaultdict

from exercises.returns import n_step_return
from exercises.toolbox import backwards, episode, follow, last_argmax, row_table


def importance_ratio(states, actions, target, behavior):
    return math.prod(float(target[k]) / float(behavior[k]) for k in zip(states, actions))


def _totals(env, target, behavior, n_episodes, gamma):
    top = weight = 0.0
    for count in range(1, n_episodes + 1):
        states, actions, rewards, *_ = zip(*episode(env, follow(behavior)))
        ratio = importance_ratio(states, actions, target, behavior)
        top += ratio * n_step_return(rewards, 0.0, gamma)
        weight += ratio
        yield top, weight, count


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    return [top / count for top, _, count in _totals(env, target, behavior, n_episodes, gamma)]


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    totals = _totals(env, target, behavior, n_episodes, gamma)
    return [top / weight if weight else 0.0 for top, weight, _ in totals]


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q, mass = row_table(env), defaultdict(float)
    for _ in range(n_episodes):
        weight = 1.0
        for (s, a, *_), gain in backwards(episode(env, follow(behavior)), gamma):
            mass[s, a] += weight
            Q[s][a] += weight / mass[s, a] * (gain - Q[s][a])
            if last_argmax(Q[s]) != a:
                break
            weight /= float(behavior[s, a])
    return Q
