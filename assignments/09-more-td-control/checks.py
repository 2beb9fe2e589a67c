from dataclasses import replace

import numpy as np

from grader.checks import (
    Converges,
    action_values_of,
    hidden_draw_checks,
    learning_checks,
    optimal_action_values,
)
from grader.environments.fork import fork
from grader.environments.problems import Natural

# With epsilon 1 no tie-break changes an action, so one band holds for every right solution.
AT_THE_FORK = {
    "env": Natural(fork()),
    "policy": np.full((3, 2), 0.5),
    "n_episodes": 250,
    "alpha": 0.07,
    "epsilon": 1.0,
    "gamma": 0.9,
}


def crossed(table):
    """The fork with another best action in each state, so that mixing the two states up shows."""
    start, choice, end = table.outcomes
    return replace(table, outcomes=[start, choice[::-1], end])


CHECKS = {
    "expected_sarsa": learning_checks(
        Converges("converges to its policy's values", AT_THE_FORK, action_values_of("policy")),
        acts="greedily",
        truncation="bootstraps",
    ),
    "double_q_learning": hidden_draw_checks(
        "fair coin",
        Converges(
            "both tables converge to the optimal values",
            AT_THE_FORK | {"env": Natural(crossed(fork())), "n_episodes": 400, "alpha": 0.1},
            lambda case: np.array([optimal_action_values(case)] * 2),
        ),
    ),
}
