import json
import shutil

import pytest

from grader.authoring.starting import starter_files
from grader.course import find_course
from grader.course.discovery import PACKAGE
from grader.course.stubs import stub_files
from grader.plots.catalog import read_experiments
from grader.student.hints import read_hints


@pytest.fixture
def copy(desk):
    desk.run("init", ".", "--course")
    return desk


def test_the_copy_is_the_same_course(copy):
    ours, theirs = find_course(), copy.course()
    assert theirs.root == copy.root.resolve() != ours.root
    assert stub_files(theirs) == stub_files(ours)
    assert theirs.mistakes.keys() == ours.mistakes.keys()
    assert not list(copy.root.rglob("__pycache__"))


def test_copying_overwrites_nothing(desk):
    desk.write("mine/reference/returns.py", "# mine\n")
    assert "kept 1 as they were" in desk.run("init", "mine", "--course")
    assert desk.read("mine/reference/returns.py") == "# mine\n"


def test_nothing_is_written_into_the_package(desk):
    assert "installed package" in desk.run("init", PACKAGE / "mine", "--course", status=2)
    assert "grade init DIR --course" in desk.run("new", "mine", status=2)


def test_a_new_assignment_passes_the_audit(desk, desk_at):
    desk.write("course.toml", 'format = 1\ntitle = "Mine"\n')
    (desk.root / "exercises").mkdir()
    desk_at(desk.root / "exercises").run("new", "Reward shaping")
    assert "def reward_shaping(" in desk.read("exercises/reward_shaping.py")
    assert "1 exercise" in desk.run("audit", "--quick", "--seed=1")
    assert "already has" in desk.run("new", "reward_shaping", status=2)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("sarsa", "my_sarsa"),
        ("lambda", "my_lambda"),
        ("random", "my_random"),
        ("state", "my_state"),
        ("2d-grid", "my_2d_grid"),
        ("90-Évaluation", "evaluation"),
    ],
)
def test_a_name_shadows_nothing(name, function):
    _, files = starter_files(find_course(), name)
    assert f"def {function}(".encode() in files[f"reference/{function}.py"]


@pytest.mark.parametrize("name", ["../up", "", "12", 'a"b', "x" * 300, "01-again", "returns"])
def test_unusable_names_are_refused(copy, name):
    before = sorted(copy.root.rglob("*"))
    copy.run("new", name, status=2)
    assert sorted(copy.root.rglob("*")) == before


def test_code_that_served_a_dropped_exercise_does_not_fail_the_audit(desk):
    desk.write("course.toml", 'format = 1\ntitle = "Mine"\n')
    desk.write(
        "reference/sums.py",
        '''
        def both(x):
            return x + x, x * x

        def twice(x):
            """Return it doubled."""
            return both(x)[0]

        def square(x):
            """Return it squared."""
            return both(x)[1]
        ''',
    )
    desk.write("assignments/a/assignment.toml", 'format=1\ntitle="A"\nexercises.twice=1')
    desk.write(
        "assignments/a/checks.py",
        'from grader.checks import Exact\nCHECKS = {"twice": [Exact("a", lambda _: [{"x": 3.0}])]}',
    )
    audit = ("audit", "--quick", "--part=mutants", "--jobs=1")
    assert "dropped" in desk.run(*audit)
    desk.edit("reference/sums.py", "both(x)[1]", "x * x")
    desk.run(*audit, status=1)


def test_dropping_leaves_a_course_that_works(copy):
    for folder in (copy.root / "assignments").iterdir():
        if folder.name != "05-td-prediction":
            shutil.rmtree(folder)
    copy.edit("assignments/05-td-prediction/assignment.toml", "td0 = 6\n", "")
    copy.edit("assignments/05-td-prediction/assignment.toml", "td = 6", "td = 2.5")
    course = copy.course()
    assert "n_step_return" not in stub_files(course)["td_prediction.py"]
    assert list(read_hints(course.assignments[0])) == ["n_step_td"]
    assert [e.experiment.needs for e in read_experiments(course).values()] == [["n_step_td"]]
    assert json.loads(copy.run("reference", "--json"))["score"] == 2.5
    copy.run("release", "--out", "release", "--jobs=1")
    assert "td0" not in copy.read("release/student/exercises/td_prediction.py")
