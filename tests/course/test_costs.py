"""Titles and costs of mistakes, and the settings that change costs and deadlines."""

import pickle
import zipfile
from datetime import date
from io import BytesIO

import pytest
from click.testing import CliRunner

from grader.classroom.gradebook.lateness import read_policy
from grader.cli import main
from grader.course import Course, find_course, load_course
from grader.course.costs import DEFAULT_COST
from grader.course.discovery import builtin_root
from grader.course.fingerprint import fingerprint
from grader.course.model import RECORDED
from grader.disk import write_new
from grader.errors import CourseError
from grader.kit.gradescope import autograder_zip
from grader.kit.student import _course_files

FUNCTION = 'def {}(x):\n    """Return y, a number."""\n    return x + 1\n\n\n'
FILES = {
    "course.toml": 'format = 1\ntitle = "T"\n',
    "reference/sums.py": "".join(map(FUNCTION.format, ("first", "second", "third"))),
    "reference/mistakes/sums.toml": """format = 1
        [subtracts]
        title = "Minus for plus"
        explanation = "You subtract."
        cost = { default = 0.3, second = 0.6, third = 0.7 }
        forms = [{ exercises = ["first", "second"], edits = [["x + 1", "x - 1"]] }]
        [adds-two]
        explanation = "You add two."
        forms = [{ exercises = ["first"], edits = [["x + 1", "x + 2"]] }]""",
    "assignments/01-a/assignment.toml": 'format = 1\ntitle = "A"\nexercises = {first=1,second=1}\n',
    "assignments/02-b/assignment.toml": 'format = 1\ntitle = "B"\nexercises = {third=1}\n',
    "assignments/01-a/checks.py": """from grader.checks import Exact
CHECKS = {name: [Exact("adds", lambda rng: [{"x": 1}])] for name in ("first", "second")}""",
}


@pytest.fixture
def course_with(tmp_path):
    """Returns a function that loads a small course, with lines added to its settings."""

    def load(overlay="", course="", assignment=""):
        root = tmp_path / "course"
        added = {"course.toml": course, "assignments/01-a/assignment.toml": assignment}
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text + added.get(name, ""))
        (tmp_path / "grade.toml").write_text(f"format = 1\n{overlay}")
        load_course.cache_clear()
        return find_course(root)

    return load


def costs(course, mistake="subtracts"):
    return [exercise.cost_of(mistake) for exercise in course.exercises.values()]


def test_titles_and_costs_have_defaults(course_with):
    course = course_with()
    titles = [each.title for each in course.mistakes.values() if each.forms]
    assert titles == ["Minus for plus", "Adds two"]
    assert costs(course) == [0.3, 0.6, 0.7]
    assert costs(course, "adds-two") == [DEFAULT_COST] * 3


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"course": "costs.subtracts = 0.1"}, [0.1, 0.1, 0.1]),
        ({"course": "costs.subtracts = 0.1", "assignment": "costs.subtracts = 0"}, [0, 0, 0.1]),
        (
            {"assignment": "costs.subtracts = 0", "overlay": "costs.subtracts.first = 1"},
            [1, 0, 0.7],
        ),
        ({"overlay": "costs.subtracts = 0\nassignments.2.costs.subtracts = 1"}, [0, 0, 1]),
        ({"overlay": "partial_credit = false"}, [1, 1, 1]),
        ({"overlay": "partial_credit.second = false"}, [0.3, 1, 0.7]),
        (
            {"course": "partial_credit = false", "assignment": "partial_credit = true"},
            [0.3, 0.6, 1],
        ),
    ],
)
def test_a_line_of_settings_changes_costs(course_with, settings, expected):
    assert costs(course_with(**settings)) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("costs.subtract = 0.1", "Did you mean subtracts"),
        ("costs.subtracts = 30", "from 0 to 1"),
        ("costs.subtracts = nan", "from 0 to 1"),
        ("costs.subtracts = true", "expected a number"),
        ("costs.subtracts.frist = 0.1", "Did you mean first"),
        ("costs = 1", "expected a table"),
        ('partial_credit = "no"', "true or false"),
        ("assignments.a.costs.subtracts.third = 0.1", "third: unknown name"),
        ("assignments.03.partial_credit = false", "03: unknown name"),
        ("assignments.a = 3", "expected a table"),
        ("assignments.a = {}\nassignments.01 = {}", "one assignment"),
        ("due = 2027-03-01", "under its assignment"),
        ('title = "Mine"', "title: unknown name"),
    ],
)
def test_bad_settings_are_refused_by_file_and_field(course_with, line, message):
    with pytest.raises(CourseError, match=f"grade.toml: .*{message}"):
        course_with(line)


def test_deadlines_are_overlaid(course_with):
    course = course_with(
        "late.percent = 10\nassignments.a.due = 2027-03-01", "", "due = 2026-01-01"
    )
    policy, undated = map(read_policy, course.assignments)
    assert (policy.due.date(), policy.percent, undated) == (date(2027, 3, 1), 10, None)
    with pytest.raises(CourseError, match="grade.toml: late: percent"):
        read_policy(course_with("late.percent = 200", "", "due = 2026-01-01").assignments[0])


def test_a_mark_depends_on_its_own_costs_and_on_no_deadline(course_with):
    def first(overlay):
        return fingerprint(course_with(overlay).exercises["first"])

    assert first("") == first("assignments.a.due = 2027-03-01\ncosts.subtracts.second = 0.1")
    assert len({first(""), first("costs.subtracts = 0.1"), first("partial_credit = false")}) == 3


def test_settings_reach_workers_gradescope_and_the_kit(course_with, tmp_path):
    from grader.classroom.grading.cluster import _course_files as cluster_files

    course = course_with("costs.subtracts.first = 0.1\nassignments.b.partial_credit = false")
    sent = pickle.dumps(course.exercises["first"])
    load_course.cache_clear()
    assert costs(pickle.loads(sent).course) == [0.1, 0.6, 1]

    write_new(tmp_path / "worker", cluster_files(course))
    assert costs(Course(tmp_path / "worker")) == [0.1, 0.6, 1]

    archive = autograder_zip(course, course.assignments, False, "secret")
    zipfile.ZipFile(BytesIO(archive)).extractall(tmp_path / "gradescope")
    assert costs(Course(tmp_path / "gradescope" / "course")) == [0.1, 0.6, 1]

    write_new(tmp_path / "kit", _course_files(course, course.assignments[0].exercises, b""))
    (tmp_path / "kit" / RECORDED).mkdir()
    (tmp_path / "kit" / "work").mkdir()
    (tmp_path / "kit" / "work" / "grade.toml").write_text("format = 1\ncosts.subtracts = 0")
    kit = find_course(tmp_path / "kit" / "work")
    assert (costs(kit), kit.mistakes["subtracts"].title) == ([0.1, 0.6], "Minus for plus")


def test_settings_in_force_are_announced(course_with, tmp_path, caplog):
    course_with()
    assert caplog.messages == [f"Using the settings in {tmp_path / 'grade.toml'}."]


@pytest.mark.parametrize("inside", [".", "ann"])
def test_handed_in_settings_are_refused(tmp_path, monkeypatch, inside):
    download = tmp_path / "download"
    write_new(download, {"ann/hw.py": b"", f"{inside}/grade.toml": b"format = 1"})
    monkeypatch.chdir(download / inside)
    result = CliRunner().invoke(main, ["class", str(download), "--out", str(tmp_path / "marks")])
    assert result.exit_code == 2 and "a student may have written it" in result.output


def test_every_built_in_mistake_has_its_own_title_and_costs_something():
    course = load_course(builtin_root())
    titles = [mistake.title for mistake in course.mistakes.values()]
    assert len(set(titles)) == len(titles) and max(map(len, titles)) <= 50
    for mistake in course.mistakes.values():
        assert "default" in mistake.cost.values and min(mistake.cost.values.values()) >= 0.1
    assert course.exercises["td0"].cost_of("no-experience") == 1
