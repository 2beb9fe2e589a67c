from dataclasses import replace

import numpy as np

from grader.checks import (
    COUNTING,
    Converges,
    HiddenDraws,
    Scenario,
    SparseWorlds,
    Tallies,
    Tally,
    corridor,
    counted_episodes,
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


WORLDS = SparseWorlds(extra=planning_steps)


def lopsided(rng):
    """One pair is met ten times before the other is, yet both must be replayed as often.

    With a single action there is nothing to search until the last step.
    """
    episodes = [(1, "terminated")] * 9 + [(2, "terminated")]
    env = Scripted(Table([[[(1.0, 1, 3.0, False)]]] * 2, [1.0, 0.0], noise=2), episodes)
    for _ in range(24):
        yield WORLDS.case(rng, 2, 1, episodes, env=env, n_planning=2, alpha=0.2)
    # A reward of zero is an outcome to store and replay like any other.
    episodes = [(1, "terminated")] * 16
    sometimes = Scripted(Table([[[(0.5, 0, 0.0, False), (0.5, 0, 2.0, False)]]], [1.0]), episodes)
    yield WORLDS.case(rng, 1, 1, episodes, env=sometimes, n_planning=2, alpha=0.1)
    yield WORLDS.along(rng, [[0.0], [2.0]], [2, 2], n_planning=1)


def met_once(rng):
    """A pair that only the first episode meets must still be replayed in the later ones."""
    for _ in range(16):
        yield WORLDS.along(rng, [[2.0], [4.0]], [2, 1, 1, 1, 1], n_planning=1)


def none_or_much(rng):
    """Without planning, or with one pair to replay, there is nothing to search."""
    for episodes in ([(3, "terminated")] * 2, [(5, "terminated")] * 14):
        yield WORLDS.case(rng, 2, 3, episodes, n_planning=0, mean=-1, epsilon=0.0)
    yield WORLDS.case(rng, 1, 2, [(1, "terminated")], n_planning=60, mean=4, alpha=0.02)


def two_states(rng):
    """Planning has to keep to the pairs that were tried, and to reach the next choice of action."""
    # In half of these the two actions differ, so a state and an action drawn apart may be no pair.
    for _ in range(14):
        yield WORLDS.along(rng, [[2.0, 3.0], [4.0, 5.0]], [2], epsilon=1.0, n_planning=3)
    # The first action looks bad until planning, done in the next state, finds where it leads.
    env = corridor([[-1.0, -1.0], [9.0, 9.0]], [2, 1])
    for _ in range(14):
        yield WORLDS.case(
            rng, 2, 2, env.episodes, env=env, epsilon=0.0, n_planning=2, alpha=0.6, gamma=0.9
        )


def counted(rng):
    """With a single action, both ways of drawing a pair are the same."""
    shapes = [([2], 2)] * 10 + [([1] * 20 + [2] + [1] * 40, 3), ([40], 12), ([160], 3)]
    for lengths, n_planning in shapes:
        rewards = [[1.0]] * max(lengths)
        yield WORLDS.along(rng, rewards, lengths, n_planning=n_planning, **COUNTING)
    yield WORLDS.along(rng, [[0.0], [1.0]], [2], n_planning=50, **COUNTING)


def updates(run):
    return len(run.tape.steps) * (1 + run.case["n_planning"]) if run.tape.steps[0][1] else None


def replays(run, counts):
    if run.scenario.long:
        return  # it serves only to count the updates in all
    states, n_planning = run.tape.states, run.case["n_planning"]
    replayed = counts[0, :-1, 0] - np.bincount(states)
    if updates(run) is None:
        event = "planning drew the pair that pays 1, and not the one that pays 0"
        yield Tally(event, [0.5] * n_planning, int(replayed[1]))
        return
    if len(states) == 2:
        event = "two draws in a row from a model of two pairs gave the same pair"
        yield Tally(event, [0.5], int(replayed[1] != 1))
        return
    size = len(replayed)
    known = np.repeat(np.maximum.accumulate(states) + 1, n_planning)  # the pairs at each draw
    for oldest in sorted({1, *(size * eighths // 8 for eighths in (1, 2, 4, 6))} - {0}):
        event = f"planning drew from the oldest {oldest} of a model that grew to {size} pairs"
        yield Tally(event, np.minimum(oldest / known, 1), int(replayed[:oldest].sum()))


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
            more=[
                Scenario("no planning or much", none_or_much),
                Scenario("two states", two_states),
            ],
        ),
        HiddenDraws(
            "rare and common pairs replayed alike",
            [Scenario("lopsided visits", lopsided), Scenario("a pair met once", met_once)],
            weight=0.5,
            needs=["action choice", "choice of what to replay"],
        ),
        Tallies(
            "planning in long runs",
            [
                Scenario("counted replays", counted, seconds=20, searched=False),
                counted_episodes(WORLDS),
            ],
            updates,
            replays,
            weight=0.5,
            needs=["rare and common pairs replayed alike"],
        ),
    ]
}
