import numpy as np

from grader.checks import Converges, Worlds, action_values_of, learning_checks, state_values_of
from grader.environments.fork import fork
from grader.environments.problems import Natural

# Episodes of at most two steps bound the ratios.
AT_THE_FORK = {
    "env": Natural(fork()),
    "target": np.array([[0.9, 0.1]] * 3),
    "behavior": np.array([[0.5, 0.5]] * 3),
    "n": 2,
    "n_episodes": 250,
    "alpha": 0.07,
    "gamma": 0.9,
}


def converges(truth=None):
    truth = truth or action_values_of("target")
    return Converges("converges to the target's values", AT_THE_FORK, truth)


def mild_ratios(rng, case):
    """A step size times a large ratio overshoots, and a long run could then overflow."""
    long = case["n_episodes"] > 20
    return {"behavior": (case["behavior"] + case["target"]) / 2} if long else {}


CHECKS = {
    "off_policy_mc_prediction": learning_checks(converges()),
    "per_decision_importance_sampling": learning_checks(
        converges(state_values_of("target", at_start=True)), worlds=Worlds(one_start=True)
    ),
    "off_policy_n_step_sarsa": learning_checks(
        converges(), truncation="draws", worlds=Worlds(extra=mild_ratios)
    ),
    "n_step_tree_backup": learning_checks(converges(), truncation="bootstraps"),
}
