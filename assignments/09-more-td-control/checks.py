from dataclasses import replace

import numpy as np

from grader.checks import (
    COUNTING,
    Converges,
    Replay,
    Scenario,
    SparseWorlds,
    Tallies,
    Tally,
    action_values_of,
    counted_episodes,
    hidden_draw_checks,
    learning_checks,
    optimal_action_values,
)
from grader.checks.recipes.worlds import script
from grader.environments.fork import fork
from grader.environments.problems import Natural

WORLDS = SparseWorlds()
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


def tied(rng):
    """With alpha 1, actions that pay the same get the very same value."""
    for last in ([2.0, 2.0], [-3.0, -3.0], [4.0, 1.0, 4.0]):
        rewards = [[0.5] * len(last), last]
        yield WORLDS.along(rng, rewards, [2] * 6 * len(last), alpha=1.0, epsilon=0.8)


def disagreeing(rng):
    """In one run of four, each table has tried one action, and not the other table's.

    All actions are random, so that this holds whichever table the code acts on.
    """
    for _ in range(24):
        yield WORLDS.case(rng, 1, 2, script([1, 1, 2]), mean=4, epsilon=1.0)


def tosses(rng):
    """One episode that never meets a state twice, and many in which one action is clearly best."""
    yield WORLDS.along(rng, [[1.0]] * 50, [50], **COUNTING)
    rewards = [[1.0, -1.0], [-1.0, 1.0]]
    for epsilon in (0.3, 0.7):
        yield WORLDS.along(rng, rewards, [2] * 250, epsilon=epsilon, **COUNTING)


def coins(run, counts):
    def tally(event, heads, tails, mistake=None):
        return Tally(event, [0.5] * int(heads.sum() + tails.sum()), int(heads.sum()), mistake)

    yield tally("Q1 was the table updated", *counts, "coin-biased")
    if run.scenario.long:
        return
    if run.case["n_episodes"] == 1:
        same = np.diff(counts[0, :-1, 0]) == 0
        mistake = "coin-once-an-episode" if same.all() else None
        yield tally("a step updated the same table as the step before", same, ~same, mistake)
        return
    for when, states, actions in (
        ("at an episode's first step", [0, 0], [0, 1]),
        ("at an episode's last step", [1, 1], [0, 1]),
        ("after action 0", [0, 1], [0, 0]),
        ("after action 1", [0, 1], [1, 1]),
        ("after the better action", [0, 1], [0, 1]),
        ("after the worse action", [0, 1], [1, 0]),
    ):
        event = f"Q1 was the table updated {when}, with epsilon {run.case['epsilon']}"
        yield tally(event, *counts[:, states, actions])


CHECKS = {
    "expected_sarsa": [
        *learning_checks(
            Converges("converges to its policy's values", AT_THE_FORK, action_values_of("policy")),
            acts="greedily",
            truncation="bootstraps",
            worlds=WORLDS,
        ),
        Replay("tied actions", [Scenario("tied actions", tied)], weight=0.5, needs=["update rule"]),
    ],
    "double_q_learning": [
        *hidden_draw_checks(
            "fair coin",
            Converges(
                "both tables converge to the optimal values",
                AT_THE_FORK | {"env": Natural(crossed(fork())), "n_episodes": 400, "alpha": 0.1},
                lambda case: np.array([optimal_action_values(case)] * 2),
            ),
            more=[Scenario("tables that disagree", disagreeing)],
        ),
        Tallies(
            "a fresh coin in long runs",
            [Scenario("counted tosses", tosses, seconds=20, searched=False), counted_episodes()],
            lambda run: len(run.tape.steps),
            coins,
            tables=2,
            weight=0.5,
            needs=["action choice", "fair coin"],
        ),
    ],
}
