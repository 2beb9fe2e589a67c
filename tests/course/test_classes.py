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
from grader.checks import Exact


def feed(Average, alpha, values):
    average = Average(alpha)
    for value in values:
        average.add(value)
    return average.get()


def cases(rng):
    for size in (1, 2, 5):
        yield {"alpha": 0.3, "values": [rng.randint(1, 9) for _ in range(size)]}


CHECKS = {"Average": [Exact("mean", cases, driver=feed)]}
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
