"""`grade new NAME --from FILE`, in a course that was started empty."""

import base64
import json

import pytest

from grader.authoring.upgrade.base import read_base
from grader.course.stubs import stub_files
from grader.questions import course_questions

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
SOLVED = f'''\
"""Discount the rewards, from the last."""
import util


def discounted(rewards, gamma):
    total = util.ZERO
    for reward in reversed(rewards):
        {BEGIN}
        total = reward + gamma * total  # secret
        {END}
    return total
'''


def cell(kind, text, attachments=None, **nbgrader):
    made = {"cell_type": kind, "source": text.splitlines(True), "metadata": {"nbgrader": nbgrader}}
    return made | {"attachments": attachments} if attachments else made


PICTURE = {"a b.png": {"image/png": base64.b64encode(b"pixels").decode()}}
CELLS = [
    cell("markdown", "# Returns\n\n![A chain](attachment:a%20b.png)", PICTURE),
    cell("code", "%%writefile util.py\nZERO = 0.0"),
    cell("code", "%matplotlib inline\n!pip install numpy\nGAMMA = 0.9"),
    cell("code", SOLVED, solution=True),
    cell("code", "assert discounted([1], 1) == 1", grade=True, points=2),
    cell(
        "code",
        "import numpy as np\n\ndef _secret(x):\n    return x\n\n"
        "class Mean:\n    def add(self, x: np.ndarray):\n        self.x = _secret(x)",
        solution=True,
    ),
    cell(
        "code",
        "### BEGIN HIDDEN TESTS\nMean().add(discounted([], secret))\n### END HIDDEN TESTS",
        grade=True,
        points=1.5,
    ),
    cell("markdown", "Why discount $\\gamma$?"),
    cell("markdown", "A secret answer.", solution=True, grade=True, points=3),
    cell("markdown", "Plot it.\nBEGIN MARK SCHEME\nsecret\nEND MARK SCHEME", task=True, points=1),
]


@pytest.fixture
def empty(desk):
    desk.run("init", ".", "--course", "--empty")
    return desk


def adopt(desk, cells, status=0):
    desk.write("hw.ipynb", json.dumps({"cells": cells, "nbformat": 4}))
    return desk.run("new", "returns", "--from", "hw.ipynb", status=status)


def test_a_notebook_becomes_an_assignment_with_no_answer_in_what_students_read(empty):
    assert "Students get util.py too" in adopt(empty, CELLS)
    course = empty.course()
    assert {name: e.points for name, e in course.exercises.items()} == {
        "discounted": 2,
        "Mean": 1.5,
    }
    questions = [(each.prompt, each.points) for each in course_questions(course).values()]
    assert questions == [("Why discount $\\gamma$?", 3), ("Plot it.", 1)]
    folder = "assignments/01-returns"
    assert empty.read(f"{folder}/lesson.md") == "# Returns\n\n![A chain](figures/a%20b.png)\n"
    assert empty.read(f"{folder}/figures/a b.png") == "pixels"
    assert "HIDDEN TESTS" in empty.read(f"{folder}/nbgrader-tests.txt")
    stubs = stub_files(course)
    assert stubs["util.py"] == "ZERO = 0.0\n"
    for given in ("GAMMA = 0.9", "import numpy as np", "def add(self, x: np.ndarray):"):
        assert given in stubs["returns.py"]
    assert "secret" not in stubs["returns.py"] + empty.read(f"{folder}/checks.py")
    assert read_base(empty.root) is None  # though the first release had a returns.py too


def test_a_solved_file_is_an_error_until_its_checks_are_filled_in(empty):
    empty.write("old/hw.py", SOLVED)
    empty.write("old/util.py", "ZERO = 0.0\n")
    empty.run("new", "returns", "--from", "old/hw.py")
    assert "Discount the rewards" in empty.read("assignments/01-returns/lesson.md")
    for command in (["audit", "--quick"], ["release", "--out", "out"]):
        said = empty.run(*command, "--jobs", "1", status=2)
        assert "checks.py, line" in said
        assert "write the cases of discounted" in said
    checks = "assignments/01-returns/checks.py"
    empty.edit(checks, '    raise NotImplementedError("write the cases of discounted")\n', "")
    empty.edit(checks, '..., "gamma": ...', '[1, 2], "gamma": 0.5')
    assert "1/1" in empty.run("reference", "--jobs", "1").replace(" ", "")
    assert "already has that name" in empty.run("new", "returns", "--from", "old/hw.py", status=2)
    assert "defines discounted" in empty.run("new", "again", "--from", "old/hw.py", status=2)


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ([cell("code", "x = 1")], "no function or class for students"),
        (
            [cell("code", "x = 1"), cell("code", f"def f():\n  {BEGIN}\n  return 1")],
            "cell 2, line 2",
        ),
        (
            [cell("code", "x = 1"), cell("code", f"def f():\n  {BEGIN}\n  {END}\n  1")],
            "cell 2, line 2",
        ),
        ([cell("code", "def f(:")], "cell 1, line 1"),
        ([*CELLS, cell("markdown", f"{BEGIN}\nsecret")], "cell 11: BEGIN SOLUTION has no END"),
        ([cell("code", "f()", grade=True, points="two")], "points must be a number"),
        ("text", "is not a notebook"),
    ],
)
def test_a_file_that_cannot_be_used_writes_nothing(empty, cells, complaint):
    assert complaint in adopt(empty, cells, status=2)
    assert not (empty.root / "assignments").exists()
    assert not list(empty.root.glob("reference/*.py"))


def test_an_empty_course_is_not_written_over_another(empty):
    assert "holds a course already" in empty.run("init", ".", "--course", "--empty", status=2)
    assert empty.course().explanation("learns-nothing")
