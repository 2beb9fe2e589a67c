import textwrap

import pytest

from grader.engine import grade_exercise
from grader.sandbox.host import Sandbox
from grader.submission import Submission

REFERENCE = '''
def doubled(values, rng):
    """Return each value doubled."""
    return [2 * value for value in values]
'''
CHECKS = '''from grader.checks import check


@check
def doubles(doubled, rng):
    """Doubles each value.

    Zeros stay zero."""
{body}


CHECKS = {{"doubled": [doubles]}}
'''
USUAL = """
result = doubled([0, 3, 0])
assert result[1] == 6, f"Twice 3 is 6, not {result[1]:g}."
assert result[0] == result[2] == 0
"""


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def grade(desk, sandbox):
    def grade(statement, body=USUAL):
        desk.write("course.toml", 'format = 1\ntitle = "Mine"\n')
        desk.write("reference/twice.py", REFERENCE)
        desk.write("assignments/a/assignment.toml", 'format=1\ntitle="A"\nexercises.doubled=1')
        desk.write("assignments/a/checks.py", CHECKS.format(body=textwrap.indent(body, "    ")))
        course = desk.course()
        source = f"import numpy as np\ndef doubled(values, rng):\n    {statement}\n"
        submission = Submission({"twice.py": source.encode()}, course.modules)
        [check] = grade_exercise(course.exercises["doubled"], submission, sandbox, 0).checks
        return check

    return grade


@pytest.mark.parametrize("result", ["[0, 6, 0]", "np.float32(values) * 2", "{1: 6}", "(0, 6.0, 0)"])
def test_every_allowed_form_passes(grade, result):
    check = grade(f"return {result}")
    assert (check.name, check.status, check.score) == ("Doubles each value", "passed", 1)


def test_a_failed_assertion_is_the_students_failure(grade):
    check = grade("return [3 * value for value in values]")
    assert check.status == "failed"
    assert check.message.startswith("Twice 3 is 6, not 9.\n\nZeros stay zero.")
    assert "values = [0, 3, 0]" in check.message and "It returned [0, 9, 0]." in check.message


@pytest.mark.parametrize(
    "statement",
    [
        *(f"return {odd}" for odd in ("None", "'six'", "6", "[]", "[[0, 6], [1]]", "{'a': 1}")),
        *(f"return {odd}" for odd in ("object()", "np.ones((3, 3))", "[np.nan] * 3", "10**999")),
        "return [0, {1: 2}, 0]",
        "raise SystemExit",
        "import os; os._exit(0)",
        "values[1] = 6; return values",
    ],
)
def test_odd_results_are_never_the_graders_error(grade, statement):
    assert grade(statement).status == "failed"


def test_a_check_cannot_swallow_a_crash(grade):
    body = "try:\n    doubled([1])\nexcept BaseException:\n    pass"
    check = grade("return 1 / 0", body)
    assert check.status == "failed" and "ZeroDivisionError" in check.message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("assert doubled([1])[5] == 2", "checks.py, line 9: IndexError"),
        ("assert doubled([1])[0] == 3", "checks.py, line 9: AssertionError"),
        ("doubled()", "needs a value for values"),
        ("doubled([1], value=2)", "checks.py, line 9: TypeError"),
        ("return doubled([1])[0] == 2", "must `assert`"),
        ("assert doubled", "never calls"),
    ],
)
def test_a_broken_check_is_the_courses_error(grade, body, words):
    check = grade("return [2 * value for value in values]", body)
    assert check.status == "error" and words in check.message


def test_each_call_draws_afresh(grade):
    assert grade("return rng.random()", "assert doubled([]) != doubled([])").status == "passed"
