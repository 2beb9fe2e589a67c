from dataclasses import replace

from grader.checks import (
    Converges,
    HiddenDraws,
    Scenario,
    Worlds,
    hidden_draw_checks,
    optimal_action_values,
)
from grader.environments.problems import Natural, Scripted
from grader.environments.table import Table
from grader.environments.textbook import random_walk


def planning_steps(rng, case):
    """As many as leave few enough sequences of draws to search."""
    steps = sum(length for length, _ in case["env"].episodes)
    return {"n_planning": case.get("n_planning", {1: 2, 2: rng.choice((2, 3))}.get(steps, 1))}


WORLDS = Worlds(extra=planning_steps)


def lopsided(rng):
    """One pair is met ten times before the other is, yet both must be replayed as often.

    With a single action there is nothing to search until the last step.
    """
    episodes = [(1, "terminated")] * 9 + [(2, "terminated")]
    env = Scripted(Table([[[(1.0, 1, 3.0, False)]]] * 2, [1.0, 0.0], noise=2), episodes)
    for _ in range(24):
        yield WORLDS.case(rng, 2, 1, episodes, env=env, n_planning=2, alpha=0.2)


def none_or_much(rng):
    """Without planning, or with one pair to replay, there is nothing to search."""
    for episodes in ([(3, "terminated")] * 2, [(5, "terminated")] * 14):
        yield WORLDS.case(rng, 2, 3, episodes, n_planning=0, mean=-1, epsilon=0.0)
    yield WORLDS.case(rng, 1, 2, [(1, "terminated")], n_planning=60, mean=4, alpha=0.02)


# With epsilon 1 every pair is soon in the model, and then both ways of drawing one are the same.
WALK = {
    "env": Natural(replace(random_walk(3), noise=0.1)),
    "n_planning": 5,
    "n_episodes": 60,
    "alpha": 0.2,
    "epsilon": 1.0,
    "gamma": 0.9,
}

CHECKS = {
    "dyna_q": [
        *hidden_draw_checks(
            "choice of what to replay",
            Converges("converges to the optimal values", WALK, optimal_action_values),
            worlds=WORLDS,
            more=[Scenario("no planning or much", none_or_much)],
        ),
        HiddenDraws(
            "rare and common pairs replayed alike",
            [Scenario("lopsided visits", lopsided)],
            weight=0.5,
            needs=["action choice", "choice of what to replay"],
        ),
    ]
}
