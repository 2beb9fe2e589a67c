import numpy as np

from grader.checks import Converges, Worlds, learning_checks, state_values_of
from grader.environments.problems import Natural
from grader.environments.textbook import random_walk

WALK = {
    "env": Natural(random_walk()),
    "policy": np.full((7, 2), 0.5),
    "n_episodes": 100,
    "alpha": 0.1,
    "gamma": 1.0,
}
VALUES = state_values_of("policy")

CHECKS = {
    "td0": learning_checks(
        Converges("TD(0) matches the analytic values of the random walk", WALK, VALUES),
        truncation="bootstraps",
        worlds=Worlds(zeros=True),
    ),
    "n_step_td": learning_checks(
        Converges("converges on the random walk", WALK | {"n": 3, "alpha": 0.05}, VALUES),
        truncation="bootstraps",
        worlds=Worlds(zeros=True),
    ),
}
