"""Every command, in a real environment that lacks PyTorch."""

import json
import subprocess
import zipfile
from functools import partial

import pytest

COMMAND = '-m pip install "torch" --index-url'
EXPERIMENT = """
from grader.plots import Experiment
EXPERIMENTS = [Experiment(name="{0}", description="d", needs=["{0}"], settings=[1], repeats=1,
                          run=print, draw=print)]
"""


@pytest.fixture
def grade(mixed, python_without_torch):
    return partial(mixed.grade, python=python_without_torch)


def results(done):
    return {each["name"]: each for each in json.loads(done.stdout)["exercises"]}


def test_a_stub_is_not_started_and_an_answer_gets_no_mark(mixed, grade):
    mixed.write("exercises/work.py", mixed.double + mixed.stub)
    double, slope = results(grade("check", "--json", code=1)).values()
    assert (double["score"], slope["status"], slope["max_score"]) == (2, "not_started", 2)
    mixed.write("exercises/work.py", mixed.double + mixed.slope)
    double, slope = results(grade("check", "--json", code=3)).values()
    assert (double["score"], slope["status"], slope["score"]) == (2, "error", None)
    assert COMMAND in slope["checks"][0]["message"]


def test_pytest_collects_and_says_the_same(mixed, python_without_torch):
    mixed.write("exercises/doubles.py", mixed.double)
    mixed.write("exercises/slopes.py", mixed.slope)
    command = [python_without_torch, "-m", "pytest", "exercises"]
    done = subprocess.run(command, cwd=mixed.root, capture_output=True, text=True)
    assert "1 passed, 1 error" in done.stdout and COMMAND in done.stdout


def test_the_reference_and_the_audit_say_what_they_left_out(grade):
    done = grade("reference", "--json")
    assert list(results(done)) == ["double"]
    assert "Left out: 1 exercise" in done.stderr and COMMAND in done.stderr
    assert "02-deep" in grade("audit", "--part=levels", "--part=reference", "--seeds=1").stderr
    assert COMMAND in grade("reference", "--only", "slope", code=2).stderr


def test_the_release_has_the_rest_and_needs_no_torch(mixed, grade):
    assert "02-deep" in grade("release", "--out", "out").stderr
    student = mixed.root / "out" / "student"
    assert [path.stem for path in student.glob("notebooks/*")] == ["01-plain"]
    for name in ("requirements.txt", "README.md", "notebooks/01-plain.ipynb"):
        assert "torch" not in (student / name).read_text("utf-8")
    with zipfile.ZipFile(mixed.root / "out" / "gradescope.zip") as archive:
        lists = [archive.read(name) for name in archive.namelist() if name.endswith(".txt")]
    assert len(lists) == 1 and b"torch" not in lists[0]


def test_plot_lists_the_rest_and_refuses_a_deep_experiment(mixed, grade):
    mixed.write("assignments/01-plain/experiments.py", EXPERIMENT.format("double"))
    for first_line in ("", "import torch"):
        mixed.write("assignments/02-deep/experiments.py", first_line + EXPERIMENT.format("slope"))
        done = grade("plot")
        assert "double" in done.stdout and "slope" not in done.stdout and COMMAND in done.stderr
        assert COMMAND in grade("plot", "slope", "--reference", code=2).stderr


@pytest.mark.deep
def test_a_class_lists_the_unmarked_and_marks_them_once_torch_is_there(mixed, grade):
    mixed.write("class/ana.py", mixed.double + mixed.slope)
    mixed.write("class/ben.py", mixed.double + mixed.stub)
    arguments = "class", "class", "--unconfined", "--jobs=1"
    printed = grade(*arguments, code=3).stdout
    assert "ana" in printed and COMMAND in printed
    students = json.loads(mixed.grade(*arguments, "--json").stdout)["students"]
    assert [student["score"] for student in students] == [4, 2]
