"""An edited copy of the first release's course is upgraded, and keeps every edit."""

import json
from codecs import BOM_UTF8

import pytest

from grader.authoring.upgrade.base import FIRST_RELEASE, read_snapshot
from grader.course import Course, find_course

SAMPLING, OWN = "assignments/04-importance-sampling", "assignments/14-mean-reward"
BUILT_IN = find_course()


@pytest.fixture
def course(unpack):
    return unpack("course")


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_shipped_base_is_what_the_release_wrote(course):
    base, files = read_snapshot(FIRST_RELEASE).files, files_in(course)
    assert {name for name in base.keys() & files.keys() if base[name] != files[name]} == {
        "course.toml",
        "assignments/01-returns/assignment.toml",
        f"{SAMPLING}/lesson.md",
        f"{SAMPLING}/checks.py",
    }
    assert all("mean" in name or "08-dyna" in name for name in files.keys() - base.keys())


def test_before_the_upgrade_only_for_gives_advice_and_no_mark(grade, course):
    assert "grade upgrade" in grade(course, "reference", "--assignment", "04", status=2)


@pytest.mark.parametrize("windows", [False, True], ids=["as written", "saved on Windows"])
def test_the_upgrade_keeps_every_edit(grade, course, windows):
    if windows:
        for name, content in files_in(course).items():
            (course / name).write_bytes(BOM_UTF8 + content.replace(b"\n", b"\r\n"))
    before = files_in(course)
    printed = grade(course, "upgrade")
    after, copy = files_in(course), Course(course)

    assert (copy.title, copy.rules) == ("RL, spring term", BUILT_IN.rules)
    assert [int(each.name[:2]) for each in copy.assignments] == [1, 3, 4, 5, 6, 7, 8, 14]
    points = {each.name: each.points for each in copy.assignment("01").exercises}
    assert points == {"discounted_returns": 5, "incremental_mean": 2}
    assert "before Tuesday" in copy.assignment("04").lesson()
    assert copy.exercises["importance_ratio"].checks[0].weight == 1
    for name, exercise in copy.exercises.items():
        if name != "mean_reward":
            assert [c.name for c in exercise.checks] == [
                c.name for c in BUILT_IN.exercises[name].checks
            ]

    scenarios = [each for c in copy.exercises["mean_reward"].checks for each in c.scenarios]
    assert "long walks" in [scenario.name for scenario in scenarios]
    assert f"now run for everyone:\n    {OWN}/checks.py: 'long walks'\n" in printed
    for name in before:
        if after.get(name) != before[name]:  # the release may also have removed it
            assert after[f".grade/backups/1/{name}"] == before[name]
            assert name in printed
    for name in before.keys() & after.keys():
        assert (b"\r\n" in after[name]) == after[name].startswith(BOM_UTF8) == windows

    assert "up to date" in grade(course, "upgrade")
    assert files_in(course) == after


def test_the_upgraded_course_grades(grade, course):
    grade(course, "upgrade")
    names = ["importance_ratio", "weighted_importance_sampling", "mean_reward"]
    only = [word for name in names for word in ("--only", name)]
    result = json.loads(grade(course, "reference", *only, "--jobs", 1, "--json"))
    assert [each["status"] for each in result["exercises"]] == ["passed"] * 3


def test_text_edits_in_an_edited_file_of_mistakes_outlast_the_upgrade(grade, course):
    path = course / "reference" / "mistakes" / "temporal_difference.toml"
    path.write_bytes(path.read_bytes().replace(b'"- gamma * future"', b'"- 2 * gamma * future"'))
    assert "temporal_difference.toml" in grade(course, "upgrade", status=1)
    copy = Course(course)
    own, built_in = (
        copy.mistakes[name].edits_for("td0")[0] for name in ("future-subtracted", "fixed-alpha")
    )
    assert "0.1 * (reward - 2 * gamma * future" in copy.reference.source("td0", own + built_in)
