import math
from collections import defaultdict
from fractions import Fraction

from .exploration import Table
from .monte_carlo import batch
from .returns import tails


def importance_ratio(states, actions, target, behavior):
    """Mantissa and exponent apart, so that no partial product overflows."""
    if len(states) != len(actions):
        raise ValueError("one action for each state")
    mantissa, exponent = 1.0, 0
    for s, a in zip(states, actions):
        if behavior[s][a] <= 0:
            raise ValueError("behavior never takes this action")
        mantissa, shift = math.frexp(mantissa * float(target[s][a]) / float(behavior[s][a]))
        exponent += shift
    return math.inf if mantissa and exponent > 1024 else math.ldexp(mantissa, exponent)


def _estimates(env, target, behavior, n_episodes, gamma, rng, weighted):
    top, bottom, out = Fraction(), Fraction(), []
    for states, actions, rewards, _ in batch(env, behavior, n_episodes, rng):
        rho = Fraction(importance_ratio(states[:-1], actions, target, behavior))
        top += rho * Fraction(tails(rewards, gamma)[0])
        bottom += rho if weighted else 1
        out.append(float(top / bottom) if bottom else 0)
    return out


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    return _estimates(env, target, behavior, n_episodes, gamma, rng, False)


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    return _estimates(env, target, behavior, n_episodes, gamma, rng, True)


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    table, top, bottom = Table(env), defaultdict(float), defaultdict(float)
    for states, actions, rewards, _ in batch(env, behavior, n_episodes, rng):
        chance = 1.0
        for s, a, g in list(zip(states, actions, tails(rewards, gamma)))[::-1]:
            top[s, a] += g / chance
            bottom[s, a] += 1 / chance
            table.write(s, a, top[s, a] / bottom[s, a])
            if table.greedy[s] != a:
                break
            chance *= float(behavior[s][a])
    return table.sparse()
