"""The renamer and the expectations can fail, and the stored expectations are complete."""

import re
import textwrap

import pytest

from grader.results import CheckResult, ExerciseResult

from .corpus import COURSE, FOLDER, right_solutions, wrong_solutions
from .expectations import Expected, read_expected, write_expected
from .renaming import renamed

PROGRAM = '''
    """A docstring."""
    import math
    MAX_STEPS = 3  # a comment

    class Schedule:
        floor_value = 0.5
        def __init__(self, epsilon):
            self.epsilon = epsilon
        def decayed(self, rate):
            return max(self.floor_value, self.epsilon * rate)

    def clipped(rho, cap=MAX_STEPS):
        min = rho if rho < cap else cap
        return min

    def task(rewards, gamma):
        def halve():
            nonlocal gamma
            gamma /= 2
        halve()
        scaled = [gamma * rewards for rewards in rewards]
        eps = Schedule(epsilon=gamma).decayed(rate=0.9)
        return min(scaled), clipped(rho=math.pi), eps, sorted(scaled, key=lambda gamma: -gamma)
'''


def test_the_renamer_keeps_the_behaviour_and_no_chosen_name():
    source = textwrap.dedent(PROGRAM)
    rewritten = renamed({"a.py": source.encode()}, ["task"])["a.py"].decode()
    exec(source, before := {})
    exec(rewritten, after := {})
    assert after["task"](rewards=[1, 2], gamma=4) == before["task"]([1, 2], 4)
    chosen = "docstring comment MAX_STEPS Schedule floor_value epsilon decayed rate clipped rho cap"
    assert not {*chosen.split(), "halve", "scaled", "eps"} & set(re.findall(r"\w+", rewritten))


def graded(status, mistake=None):
    check = CheckResult("rule", status, 0, 1, mistake=mistake)
    return ExerciseResult("task", status, [check], mistakes=[mistake] if mistake else [])


PASSED, UNNAMED, NAMED = graded("passed"), graded("failed"), graded("failed", "slip")


@pytest.mark.parametrize(
    ("expected", "results", "refuted"),
    [
        (Expected(mistake="slip"), [NAMED], False),
        (Expected(mistake="slip"), [PASSED] + [NAMED] * 30, False),
        (Expected(mistake="slip"), [PASSED] + [PASSED, NAMED, NAMED] * 10, True),
        (Expected(mistake="slip"), [UNNAMED] + [UNNAMED, NAMED, NAMED] * 10, False),
        (Expected(mistake="slip"), [UNNAMED] * 31, True),
        (Expected(mistake="other"), [NAMED] * 31, True),
        (Expected(), [NAMED] * 31, True),
        (Expected(), [graded("error")] * 31, True),
        (Expected(also=["slip"]), [NAMED], False),
        (Expected("passed"), [UNNAMED] * 30 + [PASSED], False),
        (Expected("passed"), [UNNAMED] * 31, True),
    ],
)
def test_only_fresh_seeds_refute_an_expectation(expected, results, refuted):
    assert bool(expected.refutation(results[0], results.__getitem__)) == refuted


def test_a_revised_expectation_is_stored_and_read_back(tmp_path):
    table = {
        "closed": Expected("passed", reason="A gap.").revised([NAMED] * 8),
        "open": Expected("passed", reason="A gap.").revised([PASSED, NAMED] * 4),
    }
    write_expected(tmp_path, table)
    assert read_expected(tmp_path) == {
        "closed": Expected("failed", "slip"),
        "open": Expected("passed", also=["slip"], reason="A gap."),
    }


def test_every_wrong_solution_has_a_label_and_a_sound_expectation():
    stored = {
        f"{folder.name}/{stem}": expected
        for folder in (FOLDER / "wrong").iterdir()
        for stem, expected in read_expected(folder).items()
    }
    assert stored.keys() == {solution.name for solution in wrong_solutions()}
    assert all(solution.label for solution in wrong_solutions())
    for name, expected in stored.items():
        assert expected.verdict in ("passed", "failed"), name
        assert bool(expected.reason) == (expected.verdict == "passed"), f"{name}: reason"


def test_every_exercise_has_right_and_wrong_solutions():
    for solutions in (right_solutions(), wrong_solutions()):
        assert {solution.exercise for solution in solutions} == COURSE.exercises.keys()
