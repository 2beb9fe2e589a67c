"""An exercise that is a class, with a given base class and a given module of helpers."""

import json

import pytest

from grader.course import Course
from grader.engine import grade_exercise
from grader.sandbox.host import Sandbox
from grader.submission import Submission

UTIL = """
def blend(old, new, weight):
    return old + weight * (new - old)


def raiseNotDefined():
    raise SystemExit(1)


def unused():
    return "left out"
"""
BASE = """
import util


class Estimator:
    def __init__(self, alpha):
        self.alpha, self.mean = alpha, 0.0
"""
HEADER = "import math, util\nfrom base import Estimator\n"
CLASS = '''
class Average(Estimator):
    """A running average."""

    def add(self, value):
        """Move the mean towards the value, by self.alpha."""
        self.mean = util.blend(self.mean, value, self.alpha)

    def get(self):
        """Return the mean."""
        return math.fsum([self.mean])
'''
CHECKS = """
from grader.checks import Exact, check, group


def feed(Average, alpha, values):
    average = Average(alpha)
    for value in values:
        average.add(value)
    return average.get()


def cases(rng):
    for size in (1, 2, 5):
        yield {"alpha": 0.3, "values": [rng.randint(1, 9) for _ in range(size)]}


def read(Average, mean):
    average = Average(0.5)
    average.mean = mean
    return average.get()


def means(rng):
    yield from ({"mean": rng.random()} for _ in range(3))


def add_only(Average, alpha, values):
    average = Average(alpha)
    for value in values:
        average.add(value)
    return average.mean


@check(driver=feed, needs=["get", "add"])
def stays_between(feed):
    "The mean stays between the values."
    assert 0 < feed(0.5, [2, 4]) < 4


CHECKS = {
    "Average": [
        *group("get", [Exact("get", means, driver=read)]),
        *group("add", [Exact("add", cases, driver=add_only)], weight=2),
        *group("both", [stays_between]),
    ]
}
"""
MISTAKES = """
format = 1

[swapped]
explanation = "The old mean and the new value have changed places."
cost = 0.25

[[swapped.forms]]
exercises = ["Average"]
changes = [["util.blend($a, $b, $c)", "util.blend($b, $a, $c)"]]
"""
EMPTY_CLASS = HEADER + "class Average(Estimator):\n    def add(self, value):\n        pass\n"
ADD = "def add(self, value):\n    self.mean += self.alpha * (value - self.mean)\n"
GET = "def get(self):\n    return self.mean\n"


def make_course(root, header=HEADER):
    files = {
        "course.toml": 'format = 1\ntitle = "Classes"\n',
        "reference/util.py": UTIL,
        "reference/base.py": BASE,
        "reference/average.py": header + CLASS,
        "reference/mistakes/average.toml": MISTAKES,
        "assignments/01-a/assignment.toml": 'format = 1\ntitle = "A"\n[exercises]\nAverage = 4\n',
        "assignments/01-a/checks.py": CHECKS,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return Course(root)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": text} for text in cells]})


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"))

    def grade(files):
        submission = Submission({n: text.encode() for n, text in files.items()}, course.modules)
        return grade_exercise(course.exercises["Average"], submission, sandbox, 0)

    grade.course = course
    with Sandbox([course.root]) as sandbox:
        yield grade


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        "import math\nfrom . import util\nfrom .base import Estimator\n",
        "import math\nfrom base import *\n",
    ],
)
def test_the_reference_is_built_however_it_imports_its_helpers(tmp_path, header):
    course = make_course(tmp_path, header)
    source, namespace = course.reference.source("Average"), {}
    exec(source, namespace)
    for built in (course.reference.function("Average"), namespace["Average"]):
        average = built(0.5)
        average.add(4)
        assert average.get() == 2
    assert "left out" not in source
    assert list(course.modules.given) == ["base.py", "util.py"]


RIGHT = {
    "alone": {"average.py": HEADER + CLASS},
    "with the given files": {"average.py": HEADER + CLASS, "util.py": UTIL, "base.py": BASE},
    "with a helper added to util": {
        "average.py": HEADER + CLASS.replace("util.blend", "util.mine"),
        "util.py": UTIL + "mine = blend\n",
    },
    "with an endless demo": {
        "average.py": HEADER + CLASS + "a = Average(0.1)\nwhile True:\n    a.add(1)\n"
    },
    "with methods attached later": {
        "average.py": EMPTY_CLASS + ADD + GET + "Average.add = add\nAverage.get = get\n"
    },
    "with cells that add to it": {
        "a.ipynb": notebook(EMPTY_CLASS, f"%%add_to Average\n{ADD}", f"%%add_to Average\n{GET}")
    },
    "in a notebook beside the stub": {
        "average.py": EMPTY_CLASS,
        "work.ipynb": notebook(HEADER, CLASS),
    },
}


@pytest.mark.parametrize("layout", RIGHT)
def test_a_right_class_passes(grade, layout):
    result = grade(RIGHT[layout])
    assert result.status == "passed", result.checks[0].message


def test_a_mistake_inside_a_method_is_named(grade):
    result = grade({"average.py": HEADER + CLASS.replace("self.mean, value,", "value, self.mean,")})
    assert (result.mistakes, result.score) == (["swapped"], 3)


BLEND = "self.mean = util.blend(self.mean, value, self.alpha)"


def scores(result):
    return [check.score for check in result.checks]


@pytest.mark.parametrize("body", ["raise NotImplementedError", "util.raiseNotDefined()", "pass"])
def test_an_unwritten_method_costs_its_own_points(grade, body):
    result = grade({"average.py": HEADER + CLASS.replace(BLEND, body)})
    # The check of both methods cannot run, and earns the third that the others earn.
    assert (result.status, scores(result)) == ("failed", [1, 0, 0.33])


def test_a_class_with_no_written_method_is_not_started(grade):
    unwritten = CLASS.replace("return math.fsum([self.mean])", BLEND)
    result = grade({"average.py": HEADER + unwritten.replace(BLEND, "util.raiseNotDefined()")})
    assert (result.status, result.score) == ("not_started", 0)


def test_a_wrong_method_leaves_the_others_their_points_and_is_pointed_at(grade):
    wrong = "self.mean = self.mean * 1.5 + value * self.alpha"
    result = grade({"average.py": HEADER + CLASS.replace(BLEND, wrong)})
    assert scores(result)[0] == 1 and 0 < scores(result)[1] < 2
    assert result.text_at(result.look_at[0]).strip() == wrong


def test_the_lines_to_paste_use_the_driver(grade, monkeypatch, tmp_path, capsys):
    source = HEADER + CLASS.replace("math.fsum([self.mean])", "-7.5")
    result = grade({"average.py": source})
    (tmp_path / "average.py").write_text(source, encoding="utf-8")
    monkeypatch.setattr("grader.practice.find_course", lambda: grade.course)
    monkeypatch.chdir(tmp_path)
    exec(result.checks[0].reproduce, {})
    assert capsys.readouterr().out == "-7.5\n"


def test_a_plain_check_reaches_a_class_through_its_driver(grade):
    spoilt = CLASS.replace("math.fsum([self.mean])", "self.mean + 9 * (self.mean == 2.5)")
    result = grade({"average.py": HEADER + spoilt})
    assert scores(result) == [1, 2, 0]


@pytest.mark.parametrize("body", ["self.mean = (value", "# to do", "if value\n            pass"])
def test_a_syntax_error_costs_only_its_method(grade, body):
    source = HEADER + CLASS.replace('"""Move the mean towards the value, by self.alpha."""', "")
    result = grade({"average.py": source.replace(BLEND, body)})
    assert scores(result) == [1, 0, 0.33]
    assert result.checks[1].message.startswith("average.py, line ")
