import numpy as np

from grader.checks import (
    Converges,
    Exact,
    Frequencies,
    Worlds,
    action_values_of,
    horizon,
    learning_checks,
    state_values_of,
)
from grader.environments.fork import fork
from grader.environments.problems import Natural
from grader.environments.textbook import random_walk


class Chances(Exact):
    sign = "actions"  # the mistakes that it shows as numbers are those that the draws would show


def distinct_values(rng, n_actions, shift=0.0):
    return np.array(rng.sample(range(-30, 30), n_actions)) / 10 + shift


def one_best(rng):
    for n_actions, shift in ((2, 0), (3, 4), (3, -4), (4, 0), (5, 0), (9, 0), (3, -2e9)):
        q_values = distinct_values(rng, n_actions) * (1e7 if shift < -4 else 1) + shift
        yield {"q_values": q_values, "epsilon": rng.choice((0.2, 0.3, 0.4, 0.7))}
    for epsilon in (0.0, 1.0, rng.uniform(0.001, 0.009)):
        yield {"q_values": distinct_values(rng, 3), "epsilon": epsilon}
    for q_values in ([0.3, 0.2, 0.1], [-0.1, 0.0, 0.1], [1e-5, 3e-5, 0.0], [-1.0, 0.0, -2.0]):
        yield {"q_values": np.array(q_values), "epsilon": rng.random()}


def tied_best(rng):
    for q_values in ([0, 0], [1, 2, 2], [-1, -3, -1, -1], [0, 0, 0, 0, 0], [1, 1, 2], [1]):
        yield {"q_values": np.array(q_values) * 1.5, "epsilon": rng.choice((0.2, 0.3, 0.6))}


def any_split(case, expected, actual):
    """The tied best may split their common share in any way that leaves none of them short."""
    best = case["q_values"] == case["q_values"].max()
    floor = case["epsilon"] / len(best)
    extra = np.where(best, actual[0] - floor, 0).clip(min=0)
    if best.sum() == 1 or not 0 < extra.sum() < np.inf:
        return expected
    share = (expected[0] - floor)[best].sum()
    return [np.where(best, floor + extra * share / extra.sum(), expected[0])]


def draws(rng):
    for shift in (4, -4, -4):
        yield {"q_values": distinct_values(rng, 4, shift), "epsilon": 0.0, "repeat": 20}
    yield {"q_values": np.array([-1.0, 2.0, 2.0, 0.0]), "epsilon": 0.0, "repeat": 20}
    for q_values in ([1e-5, 3e-5, 0.0], [-3e12, -1e12, -2e12], [-1.0, 1.0, 0.0]):
        yield {"q_values": np.array(q_values), "epsilon": 0.0, "repeat": 20}
    for order in (1, -1):  # no one random number, used again and again, is greedy in both
        yield {"q_values": np.arange(5.0)[::order], "epsilon": 0.8, "repeat": 20}
    yield {"q_values": np.array([-1.0, 2.0, 2.0, 0.0]), "epsilon": 0.6, "repeat": 150}
    yield {"q_values": distinct_values(rng, 2), "epsilon": 0.4, "repeat": 150}
    yield {"q_values": distinct_values(rng, 3, -4), "epsilon": 0.6, "repeat": 250}
    yield {"q_values": distinct_values(rng, 6), "epsilon": 0.8, "repeat": 600}
    yield {"q_values": distinct_values(rng, 12), "epsilon": 0.0, "repeat": horizon.FLOOR_STEPS}


def on_the_walk(**settings):
    case = {"env": Natural(random_walk()), "policy": np.full((7, 2), 0.5), "gamma": 1.0}
    name = "converges on the random walk"
    return Converges(name, case | settings, state_values_of("policy"))


# With epsilon 1 no tie-break matters, so one band holds for every right solution.
AT_THE_FORK = {
    "env": Natural(fork()),
    "policy": np.full((3, 2), 0.5),
    "n_episodes": 200,
    "epsilon": 1.0,
    "gamma": 0.9,
}
WORLDS = Worlds(zeros=True)
NUMBERS = "ε-greedy probabilities are right as numbers"
PROBABILITY = {"tolerance": lambda case, expected: 1e-6}

CHECKS = {
    "epsilon_greedy_probabilities": [
        Chances(NUMBERS, one_best, weight=2, **PROBABILITY),
        Chances("ties", tied_best, needs=[NUMBERS], nearest=any_split, **PROBABILITY),
    ],
    "epsilon_greedy_action": [
        Frequencies(
            "ε-greedy probabilities are right as frequencies of drawn actions", draws, ties=True
        )
    ],
    "first_visit_mc": learning_checks(on_the_walk(n_episodes=60), worlds=WORLDS),
    "every_visit_mc": learning_checks(on_the_walk(n_episodes=60), worlds=WORLDS),
    "constant_alpha_mc": learning_checks(on_the_walk(n_episodes=100, alpha=0.03), worlds=WORLDS),
    "mc_exploring_starts": learning_checks(acts="greedily", worlds=WORLDS),
    "mc_control": learning_checks(
        Converges("converges to its policy's values", AT_THE_FORK, action_values_of("policy")),
        acts="greedily",
        worlds=WORLDS,
    ),
}
