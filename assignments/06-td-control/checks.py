import numpy as np

from grader.checks import (
    Converges,
    Worlds,
    action_values_of,
    learning_checks,
    optimal_action_values,
)
from grader.environments.fork import fork
from grader.environments.problems import Natural

# With epsilon 1 no tie-break matters, so one band holds for every right solution.
AT_THE_FORK = {
    "env": Natural(fork()),
    "policy": np.full((3, 2), 0.5),
    "n": 2,
    "n_episodes": 250,
    "alpha": 0.07,
    "epsilon": 1.0,
    "gamma": 0.9,
}


def on_policy():
    return learning_checks(
        Converges("converges to its policy's values", AT_THE_FORK, action_values_of("policy")),
        acts="greedily",
        truncation="draws",
        worlds=Worlds(zeros=True),
    )


CHECKS = {
    "sarsa": on_policy(),
    "n_step_sarsa": on_policy(),
    "q_learning": learning_checks(
        Converges("converges to the optimal values", AT_THE_FORK, optimal_action_values),
        acts="greedily",
        truncation="bootstraps",
        worlds=Worlds(zeros=True),
    ),
}
