import numpy as np

from grader.checks import Converges, SoftmaxWorlds, learning_checks, optimal_action_values
from grader.environments.fork import fork
from grader.environments.problems import Natural

# A feature for each live state, so each row of theta holds one state's preferences.
FORK = {
    "env": Natural(fork()),
    "features": np.eye(3, 2),
    "initial_theta": np.zeros((2, 2)),
    "n_episodes": 200,
    "alpha": 0.15,
    "alpha_theta": 0.15,
    "alpha_w": 0.2,
    "gamma": 0.9,
}


def policy(theta):
    """Preferences grow without end, so it is the chances that converge."""
    return np.exp(theta - np.logaddexp.reduce(theta, axis=1, keepdims=True))


def best_policy(case):
    return np.eye(2)[optimal_action_values(case)[:2].argmax(axis=1)]


def policy_gradient(part=None, truncation="never"):
    return learning_checks(
        Converges("finds the best policy", FORK, best_policy, part=part, view=policy),
        acts="by preference",
        truncation=truncation,
        worlds=SoftmaxWorlds(),
    )


CHECKS = {
    "reinforce": policy_gradient(),
    "reinforce_with_baseline": policy_gradient(part=0),
    "actor_critic": policy_gradient(part=0, truncation="bootstraps"),
}
