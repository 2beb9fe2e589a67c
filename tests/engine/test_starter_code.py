"""Marks for work that began as starter code, and a kit with given code and withheld checks."""

import io
import json
import zipfile

import pytest
from click.testing import CliRunner

from grader.audit.stubs import write_stubs
from grader.authoring.proofreading import ignored_skeletons
from grader.cli import main
from grader.course import Course
from grader.course.stubs import stub_files
from grader.disk import write_new
from grader.engine import grade_exercise, grade_submission
from grader.errors import CourseError
from grader.kit.leaks import refuse_leaks
from grader.kit.student import student_kit
from grader.sandbox.host import Sandbox
from grader.student.workspace import workspace_files
from grader.submission import Submission

UTIL = """\
def clip(x):
    if isinstance(x, (list, tuple)):
        return [clip(each) for each in x if each is not None]
    if isinstance(x, dict):
        return {key: clip(value) for key, value in sorted(x.items())}
    if x != x or abs(x) == float("inf"):
        raise ValueError(f"cannot clip {x!r} of type {type(x).__name__}")
    while callable(x) and not hasattr(x, "real"):
        x = x(*getattr(x, "arguments", ()), **vars(x).get("options", {}))
    low, high = sorted([-5, 5], key=lambda bound: bound * len(str(bound)) + 1)
    return max(low, min(high, x))
"""
WORK = '''\
from .util import clip

GAMMA = 0.5


def discounted(total):
    return GAMMA * total


def returns(rewards, cap):
    """Return G, the return from each step, and never above `cap`."""
    found, total = [], 0.0
    for reward in reversed(rewards):
        ### BEGIN SOLUTION
        total = clip(reward) + discounted(total)
        ### END SOLUTION
        found.insert(0, total)
    ### BEGIN SOLUTION
    found = [min(each, cap) for each in found]
    ### END SOLUTION
    return found


class Counter:
    def __init__(self):
        self.count = 7

    def add(self, n):
        ### BEGIN SOLUTION
        self.count += n
        ### END SOLUTION
'''
CHECKS = '''\
from grader.checks import Exact, check, withheld


def cases(rng):
    for size in (1, 2, 4):
        yield {"rewards": [rng.randint(1, 9) for _ in range(size)], "cap": 100}


# A secret comment.
SECRET_CAPS = []
SECRET_CAPS.append(1.2345)


def secret_cases(rng):
    yield {"rewards": [4, 4], "cap": SECRET_CAPS[0]}


@withheld
@check
def secret_check(returns):
    """Secret: one step."""
    assert list(returns([3], 9)) == [3]


def count(Counter, numbers):
    counter = Counter()
    for n in numbers:
        counter.add(n)
    return counter.count


CHECKS = {
    "returns": [Exact("sums", cases), withheld(Exact("secret cap", secret_cases)), secret_check],
    "Counter": withheld([
        Exact("secret start", lambda rng: [{"numbers": []}], driver=count),
        Exact("secret sum", lambda rng: [{"numbers": [1, 2]}], driver=count),
    ]),
}
'''
GAP = "raise NotImplementedError"
SUM, CAP = "total = clip(reward) + discounted(total)", "found = [min(x, cap) for x in found]"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    texts = {
        "course.toml": 'format = 1\ntitle = "T"\n',
        "reference/work.py": WORK,
        "reference/util.py": UTIL,
        "assignments/01-a/checks.py": CHECKS,
        "assignments/01-a/assignment.toml": (
            'format = 1\ntitle = "A"\n[exercises]\nreturns = 6\nCounter = 2\n'
        ),
    }
    write_new(root, {name: text.encode() for name, text in texts.items()})
    return Course(root)


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as box:
        yield box


@pytest.fixture
def grade(course, sandbox):
    def grade(name, text, **others):
        files = {"work.py": text, **{f"{stem}.py": each for stem, each in others.items()}}
        submission = Submission({k: v.encode() for k, v in files.items()}, course.modules)
        return grade_exercise(course.exercises[name], submission, sandbox, 0, leads=False)

    return grade


def filled(course, *fillings):
    text = stub_files(course)["work.py"]
    for filling in fillings:
        text = text.replace(GAP, filling, 1)
    return text


@pytest.mark.parametrize("name", ["returns", "Counter"])
@pytest.mark.parametrize("gap", [GAP, "pass  # later", f"{GAP}()"])
def test_an_untouched_starter_is_not_started(course, grade, name, gap):
    result = grade(name, filled(course).replace(GAP, gap))
    assert (result.status, result.score) == ("not_started", 0)


@pytest.mark.parametrize("name", ["returns", "Counter"])
def test_given_code_earns_nothing_beside_a_line_that_does_nothing(course, grade, name):
    result = grade(name, filled(course, "x = 1", "x = 1", "x = 1"))
    assert (result.status, result.score) == ("failed", 0)


def test_a_part_that_is_written_counts_and_the_gap_is_named(course, grade):
    result = grade("returns", filled(course, SUM))
    assert 0 < result.score < 6
    assert result.score == grade("returns", filled(course, SUM, "pass")).score
    assert "work.py, line 18 (`returns`)" in result.notes[-1]


def test_a_notebook_counts_beside_the_untouched_file(course, sandbox):
    files = workspace_files(course, course.select())
    name = "notebooks/01-a.ipynb"
    files[name] = files[name].replace(GAP, SUM, 1).replace(GAP, CAP, 1)
    submission = Submission({k: v.encode() for k, v in files.items()}, course.modules)
    assert grade_exercise(course.exercises["returns"], submission, sandbox, 0).score == 6
    assert not submission.flags


def test_a_method_that_is_attached_later_counts(course, grade):
    text = filled(course) + "def add(self, n):\n    self.count += n\nCounter.add = add\n"
    assert grade("Counter", text).score == 2


def test_given_code_that_was_deleted_is_supplied(course, grade):
    text = filled(course, SUM, CAP)
    result = grade("returns", text[text.index("def returns") :])
    assert result.score == 6
    assert "`GAMMA`, `clip` and `discounted`" in result.notes[0]


def test_given_code_that_was_changed_costs_nothing(course, grade):
    text = filled(course, SUM, CAP)
    result = grade("returns", text.replace("0.5", "0.9"), util=UTIL.replace("5", "2"))
    assert result.score == 6
    assert "You changed given code: `GAMMA` and `clip`." in result.notes[0]


def test_work_may_rely_on_its_own_change_to_given_code(course, grade):
    text = filled(course, "total = clip(reward, discounted(total))", CAP)
    result = grade("returns", text, util="def clip(x, y):\n    return max(-5, min(5, x)) + y\n")
    assert (result.score, result.notes) == (6, [])


def test_given_code_is_no_sign_of_copying(course, tmp_path, monkeypatch):
    # So little is left to write that two honest answers are mostly the reference's text.
    for name in ("a", "b"):
        write_new(tmp_path / "work", {f"{name}/work.py": filled(course, SUM, CAP).encode()})
    monkeypatch.chdir(course.root)
    words = ["class", tmp_path / "work", "--out", tmp_path / "marks", "--jobs", 1]
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 0, result.output
    assert "a,,graded,6,8" in (tmp_path / "marks" / "gradebook.csv").read_text("utf-8")
    assert (tmp_path / "marks" / "similar.csv").read_text("utf-8").splitlines()[1:] == []


def test_a_kit_has_given_code_and_nothing_of_a_withheld_check(course, sandbox, tmp_path):
    files = student_kit(course, course.assignments, 1, lambda: None)
    assert files["exercises/util.py"].decode() == UTIL
    [wheel] = [content for name, content in files.items() if name.endswith(".whl")]
    zipfile.ZipFile(io.BytesIO(wheel)).extractall(tmp_path)
    root = tmp_path / "grader" / "builtin"
    texts = [content for name, content in files.items() if not name.endswith(".whl")]
    for path in filter(lambda path: path.is_file(), root.rglob("*")):
        archive = zipfile.ZipFile(path) if path.suffix == ".zip" else None
        texts += map(archive.read, archive.namelist()) if archive else [path.read_bytes()]
    for hidden in ("secret", "1.2345", "counter.add", SUM, "count += n"):
        assert hidden.encode() not in b"".join(texts).lower()

    kit = Course(root)
    work = filled(course, SUM, "pass", "self.count += n").encode()
    result = grade_submission(kit.select(), Submission({"work.py": work}, kit.modules), sandbox, 0)
    assert [(each.score, each.max_score) for each in result.exercises] == [(2, 2), (0, 0)]
    assert "returns: more is checked at marking, for 4 of its 6 points" in json.dumps(result.notes)


def test_a_solution_in_a_file_for_students_is_found_and_given_code_is_not(course):
    refuse_leaks(course, {name: text.encode() for name, text in stub_files(course).items()})
    with pytest.raises(CourseError, match="lesson.md holds the reference's code for returns"):
        refuse_leaks(course, {"lesson.md": WORK.encode()})


def test_a_kit_is_refused_if_it_would_print_the_one_answer_of_a_function(tmp_path):
    texts = {
        "course.toml": 'format = 1\ntitle = "T"\n',
        "reference/work.py": 'def value():\n    """Return the value."""\n    return 4.5\n',
        "assignments/01-a/assignment.toml": 'format = 1\ntitle = "A"\n[exercises]\nvalue = 1\n',
        "assignments/01-a/checks.py": (
            'from grader.checks import Exact\nCHECKS = {"value": [Exact("is", lambda rng: [{}])]}'
        ),
    }
    write_new(tmp_path, {name: text.encode() for name, text in texts.items()})
    course = Course(tmp_path)
    with pytest.raises(CourseError, match="would show students the answer"):
        student_kit(course, course.assignments, 1, lambda: None)


def test_a_skeleton_in_exercises_is_reported_and_kept(course):
    list(write_stubs(course, course.select()))
    assert ignored_skeletons(course.select()) == []
    path = course.root / "exercises" / "work.py"
    path.write_text("import math\n" + path.read_text())
    [line] = ignored_skeletons(course.select())
    assert "work.py, line 1: students will not get this code" in line
    assert "Delete it to renew it" in next(write_stubs(course, course.select()))
    assert path.read_text().startswith("import math")
