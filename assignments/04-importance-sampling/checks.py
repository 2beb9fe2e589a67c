import numpy as np

from grader.checks import (
    Converges,
    Exact,
    Worlds,
    learning_checks,
    optimal_action_values,
    state_values_of,
)
from grader.checks.values import rounding
from grader.environments.fork import fork
from grader.environments.generated import random_policy
from grader.environments.problems import Natural
from grader.environments.textbook import infinite_variance


def path(rng, length, n_states, n_actions):
    return {
        "states": [rng.randrange(n_states) for _ in range(length)],
        "actions": [rng.randrange(n_actions) for _ in range(length)],
        "target": random_policy(rng, n_states, n_actions),
        "behavior": random_policy(rng, n_states, n_actions),
    }


def usual_paths(rng):
    for shape in ((1, 1, 2), (1, 2, 2), (2, 2, 2), (3, 2, 2), (3, 3, 3), (5, 2, 4), (12, 4, 3)):
        yield path(rng, *shape)


def extreme_paths(rng):
    """Ratios of zero, tiny and huge, all within float32's range, as are their two factors."""
    for target, behavior, length in (
        (0.0, 0.5, 2),
        (1.0, 0.5, rng.randint(50, 70)),
        (0.01, 0.9, rng.randint(9, 12)),
        (0.5, 1e-7, 2),
        (0.95, 0.96, 250),
    ):
        yield {
            "states": [0] * (length + 2),
            "actions": [1] + [0] * length + [1],
            "target": np.array([[target, 1 - target]] * 2),
            "behavior": np.array([[behavior, 1 - behavior]] * 2),
        } | ({"actions": [0] * (length + 2)} if target == 1 else {})


def relative_error(case, expected):
    # A sum of logarithms errs in proportion to its size.
    return rounding(len(case["states"]) + 70) * np.abs(expected)


ONE_START = Worlds(one_start=True, zeros=True)
INFINITE_VARIANCE = {
    "env": Natural(infinite_variance()),
    "target": np.array([[1.0, 0.0]]),
    "behavior": np.array([[0.5, 0.5]]),
    "n_episodes": 100,
    "gamma": 1.0,
}
# Episodes of at most two steps bound the ratios, so here ordinary sampling does converge.
AT_THE_FORK = {
    "env": Natural(fork()),
    "target": np.array([[0.9, 0.1]] * 3),
    "behavior": np.array([[0.6, 0.4]] * 3),
    "n_episodes": 200,
    "gamma": 0.9,
}
START_VALUE = state_values_of("target", at_start=True)

CHECKS = {
    "importance_ratio": [
        Exact("product of ratios", usual_paths, weight=3, tolerance=relative_error),
        Exact(
            "zero, tiny and huge ratios",
            extreme_paths,
            needs=["product of ratios"],
            tolerance=relative_error,
        ),
    ],
    "ordinary_importance_sampling": learning_checks(
        Converges("converges where ratios are bounded", AT_THE_FORK, START_VALUE),
        worlds=ONE_START,
        ratio_steps=1,
    ),
    "weighted_importance_sampling": learning_checks(
        Converges(
            "weighted importance sampling converges to 1 on the infinite-variance problem",
            INFINITE_VARIANCE,
            START_VALUE,
        ),
        worlds=ONE_START,
        ratio_steps=1,
    ),
    "off_policy_mc_control": learning_checks(
        Converges("converges to the optimal values", AT_THE_FORK, optimal_action_values),
        ratio_steps=2,
    ),
}
