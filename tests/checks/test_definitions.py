"""A check that tests nothing is the course's error, and recipes keep what they are given."""

import numpy as np
import pytest

from grader.checks import (
    Actions,
    Converges,
    Exact,
    Frequencies,
    Replay,
    Scenario,
    Tallies,
    Trial,
    gym_checks,
    hidden_draw_checks,
    learning_checks,
)
from grader.checks.discrete.bets import History
from grader.checks.draws import Draw, Draws
from grader.checks.validation import validate
from grader.course import find_course
from grader.errors import CourseError
from grader.kit.choosing import CaseChooser

TD0 = find_course().exercises["td0"]


def nothing(rng):
    yield from ()


EMPTY = Scenario("empty", nothing)
WITH_SCENARIOS = {
    "Replay": lambda scenarios: Replay("empty", scenarios),
    "Actions": lambda scenarios: Actions("empty", scenarios),
    "Tallies": lambda scenarios: Tallies("empty", scenarios, len, zip),
}


@pytest.mark.parametrize(
    "check",
    [
        Exact("empty", nothing),
        Frequencies("empty", nothing),
        *(make([EMPTY]) for make in WITH_SCENARIOS.values()),
    ],
    ids=lambda check: type(check).__name__,
)
def test_a_generator_that_yields_nothing_is_a_course_error(check):
    with pytest.raises(CourseError, match="'empty' yields no case"):
        check.examine(Trial(TD0, runner=None, seed=0), solution=None)


def test_a_kit_is_not_recorded_from_no_cases():
    with pytest.raises(CourseError, match="'empty' yields no case"):
        CaseChooser(TD0, []).choose(EMPTY, tests_draws=False)


@pytest.mark.parametrize("make", WITH_SCENARIOS.values(), ids=WITH_SCENARIOS)
@pytest.mark.parametrize("scenarios", [[], [Scenario("optional", nothing, needs="first")]])
def test_a_check_needs_a_scenario_that_always_runs(make, scenarios):
    with pytest.raises(CourseError, match="empty: needs a scenario"):
        validate([Exact("first", nothing), make(scenarios)], "checks.py")


def test_only_for_says_how_to_upgrade():
    with pytest.raises(TypeError, match="Run `grade upgrade`, or delete the argument"):
        Scenario("gated", nothing, only_for="clip")


@pytest.mark.parametrize(
    "recipe",
    [
        learning_checks,
        lambda check: hidden_draw_checks("draws", check),
        lambda check: gym_checks(object, check),
    ],
)
def test_a_recipe_adds_to_the_needs_of_a_copy(recipe):
    given = Converges("converges", {}, len, needs=["truncation"])
    made = recipe(given)[-1]
    assert {"update rule", "action choice", "truncation"} <= set(made.needs)
    assert given.needs == ["truncation"]


def test_numpy_integers_are_states_like_any_other():
    states = [0, 1] * 20
    draws = Draws(Draw(t, [0.5, 0.5], state, False, True) for t, state in enumerate(states))
    plain, numpy = (
        History(draws, [kind(state) for state in states], [0], 20, ties=False).log_wealth()
        for kind in (int, np.int64)
    )
    assert plain.max() > 20  # "the same as last time in that state" always comes true
    assert np.array_equal(plain, numpy)
