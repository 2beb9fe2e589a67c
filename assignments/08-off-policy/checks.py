import numpy as np

from grader.checks import (
    Converges,
    Scenario,
    SparseWorlds,
    action_values_of,
    learning_checks,
    state_values_of,
)
from grader.environments.fork import fork
from grader.environments.problems import Natural, Scripted
from grader.environments.table import Table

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
    """A step size times a large ratio overshoots, and a long run could then overflow.

    The target still shuns the behavior's favourite action, so that acting by it soon shows.
    """
    if case["n_episodes"] <= 20:
        return {}
    two = case["target"].shape[1] == 2
    chances = ([0.7, 0.3], [0.4, 0.6]) if two else ([8, 6, 2, 2, 2], [2, 6, 4, 4, 4])
    return shuffled(rng, case, *chances) | {"alpha": min(case["alpha"], 0.2)}


def huge_ratios(rng, case):
    """Only a run of hundreds of episodes is likely to meet a ratio of over 100."""
    many = case["n_episodes"] > 300
    return shuffled(rng, case, [1, 8, 16, 30, 55], [96, 1, 1, 1, 1]) if many else {}


def shuffled(rng, case, behavior, target):
    """Policies with those odds, and the actions in another order in each state."""
    orders = [rng.sample(range(len(target)), len(target)) for _ in case["target"]]
    odds = {"behavior": np.array(behavior), "target": np.array(target)}
    return {name: (each / each.sum())[orders] for name, each in odds.items()}


class OffPolicyWorlds(SparseWorlds):
    def varied(self, rng):
        """Also pairs whose only visits have weight 0 or nearly so, and ratios of over 10."""
        yield from super().varied(rng)
        for _ in range(3):
            target = np.tile([0.0, 0.0, 0.0, 1.0], (6, 1))
            yield self.case(rng, 5, 4, [(6, "terminated")], target=target)
        policies = {
            "behavior": np.tile([0.08, 0.92], (3, 1)),
            "target": np.tile([0.96, 0.04], (3, 1)),
        }
        yield self.case(rng, 2, 2, [(5, "terminated")] * 14, n=1, alpha=0.05, **policies)
        policies = {
            "behavior": np.tile([0.95, 0.05], (7, 1)),
            "target": np.tile([1e-5, 1 - 1e-5], (7, 1)),
        }
        yield self.along(rng, [[1.0, 2.0]] * 6, [6]) | policies

    def last_draws(self, rng):
        """Truncation comes in a state whose likely action is not that of the state before."""
        onward = Table([[[(1.0, 1, 4.0, False)]] * 2] * 2, [1.0, 0.0], noise=1)
        episodes = [(2, "terminated"), (1, "truncated")]
        behavior = np.array([[0.95, 0.05], [0.05, 0.95], [0.5, 0.5]])
        policies = {"behavior": behavior, "target": 0.95 - 0.9 * behavior}
        for _ in range(24):
            yield self.case(rng, 2, 2, episodes, env=Scripted(onward, episodes), **policies)


ONE_START = SparseWorlds(one_start=True, extra=huge_ratios)


def zeros_on_the_way(rng):
    """Many episodes earn a reward before the step whose ratio is zero."""
    policies = {"behavior": np.full((3, 2), 0.5), "target": np.tile([0.0, 1.0], (3, 1))}
    yield ONE_START.case(rng, 2, 2, [(4, "terminated")] * 12, **policies)


CHECKS = {
    "off_policy_mc_prediction": learning_checks(
        converges(), worlds=OffPolicyWorlds(extra=huge_ratios), ratio_steps=2
    ),
    "per_decision_importance_sampling": learning_checks(
        converges(state_values_of("target", at_start=True)),
        worlds=ONE_START,
        more=[Scenario("zeros on the way", zeros_on_the_way)],
        ratio_steps=1,
    ),
    "off_policy_n_step_sarsa": learning_checks(
        converges(), truncation="draws", worlds=OffPolicyWorlds(extra=mild_ratios), ratio_steps=2
    ),
    "n_step_tree_backup": learning_checks(
        converges(), truncation="bootstraps", worlds=SparseWorlds()
    ),
}
