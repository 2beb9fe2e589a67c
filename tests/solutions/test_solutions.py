"""Every solution gets its expected verdict, and the same mark when its variables are renamed."""

from functools import partial

import pytest

from grader.sandbox.host import Sandbox
from grader.seeds import derive

from .corpus import COURSE, right_solutions, wrong_solutions
from .expectations import read_expected
from .renaming import renamed

SAMPLE_ONE_IN = 24  # the rest are marked `sweep`


def sampled(solution):
    marks = [pytest.mark.sweep] if derive(solution.name) % SAMPLE_ONE_IN else []
    if COURSE.exercises[solution.exercise].assignment.packages.declares("torch"):
        marks.append(pytest.mark.deep)
    return pytest.param(solution, id=solution.name, marks=marks)


def for_each(solutions):
    cases = [sampled(solution) for solution in solutions]
    return pytest.mark.parametrize("solution", cases, indirect=True, scope="class")


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="class")
def solution(request):
    return request.param


@pytest.fixture(scope="class")
def result(solution, sandbox):
    """A solution's first grading, which its two tests share."""
    return solution.grade(sandbox)


class RenamingTest:
    def test_renaming_moves_no_mark(self, solution, result, sandbox):
        again = solution.grade(sandbox, files=renamed(solution.files(), COURSE.exercises))
        before, after = ([(c.name, c.status, c.score) for c in r.checks] for r in (result, again))
        assert after == before


@for_each(right_solutions())
class TestRight(RenamingTest):
    def test_it_gets_full_marks(self, result):
        assert [check.message for check in result.checks if check.status != "passed"] == []
        assert (result.status, result.score) == ("passed", result.max_score)


@for_each(wrong_solutions())
class TestWrong(RenamingTest):
    def test_it_gets_its_verdict_and_name(self, solution, result, sandbox):
        expected = read_expected(solution.path.parent)[solution.path.stem]
        refutation = expected.refutation(result, partial(solution.grade, sandbox))
        assert not refutation, f"{solution.label}\nSee tests/solutions/README.md."
