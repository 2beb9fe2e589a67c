"""What Gradescope shows at once, and what it keeps until the marks are published."""

import json

import pytest

from grader.course import Course
from grader.disk import write_new
from grader.engine import grade_exercise
from grader.kit.autograder_feedback import exercise_tests
from grader.submission import Submission

SECRET = "7351"
CHECKS = f"""\
from grader.checks import Exact, withheld

CHECKS = {{"double": [
    withheld(Exact("large", lambda rng: [{{"x": {SECRET}}}])),
    Exact("small", lambda rng: [{{"x": 12}}, {{"x": 13}}]),
]}}
"""
COURSE = {
    "course.toml": 'format = 1\ntitle = "T"\n',
    "reference/work.py": 'def double(x):\n    """Return twice x."""\n    return 2 * x\n',
    "assignments/01-a/checks.py": CHECKS,
    "assignments/01-a/assignment.toml": 'format = 1\ntitle = "A"\n[exercises]\ndouble = 4\n',
}


@pytest.fixture
def feedback_on(tmp_path, sandbox):
    write_new(tmp_path, {name: text.encode() for name, text in COURSE.items()})
    course = Course(tmp_path)
    exercise = course.exercises["double"]

    def feedback(body):
        files = {"work.py": f"def double(x):\n    {body}\n".encode()}
        result = grade_exercise(exercise, Submission(files, course.modules), sandbox, 0)
        return exercise_tests(exercise, result)

    return feedback


@pytest.mark.parametrize(
    "body", ["return 2 * min(x, 50)", "return 2 * x if x < 50 else int(f'print {x}')"]
)
def test_a_withheld_case_is_shown_only_once_marks_are_published(feedback_on, body):
    at_once, later = feedback_on(body)
    assert "visibility" not in at_once and 0 < at_once["score"] < 4
    assert SECRET not in json.dumps(at_once) and "withheld" in at_once["output"]
    assert later["visibility"] == "after_published" and "score" not in later
    assert SECRET in later["output"]


@pytest.mark.parametrize(
    ("body", "shown"), [("return 2 * max(x, 13)", "12"), ("return 2 * (x", "line 2")]
)
def test_other_failures_are_shown_at_once(feedback_on, body, shown):
    [test] = feedback_on(body)
    assert test["status"] == "failed" and shown in test["output"]
