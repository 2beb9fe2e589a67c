"""The first release's workspace keeps its work, its choice of assignments and its hints."""

import json

import pytest


@pytest.fixture
def workspace(unpack):
    return unpack("workspace")


def test_submit_gives_the_same_json(grade, workspace, stored_json, assert_kept):
    # The first release gave this wrong answer no partial credit.
    (workspace / "grade.toml").write_text("format = 1\npartial_credit = false", encoding="utf-8")
    printed = grade(workspace, "submit", ".", "--assignment", "01", "--seed", 0, "--json")
    assert_kept(stored_json("submit"), json.loads(printed), reworded=["message", "reproduce"])


def test_check_covers_its_two_assignments(grade, workspace):
    result = json.loads(grade(workspace, "check", "--json", "--jobs", 1, status=1))
    statuses = {exercise["name"]: exercise["status"] for exercise in result["exercises"]}
    assert statuses.pop("discounted_returns") == "passed"
    assert statuses.pop("incremental_mean") == "failed"
    assert set(statuses.values()) == {"not_started"}
    assert "first_visit_mc" in statuses and "td0" not in statuses


def test_its_notebooks_are_read(grade, workspace):
    submit = ("submit", "notebooks/01-returns.ipynb", "--assignment", "01", "--json")
    exercises = json.loads(grade(workspace, *submit))["exercises"]
    assert [exercise["status"] for exercise in exercises] == ["not_started"] * 3
    assert all(exercise["code"] for exercise in exercises)


def test_hints_go_on_where_they_were(grade, workspace):
    assert "Hint 3 of" in grade(workspace, "hint", "incremental_mean")
    shown = grade(workspace, "hint", "n_step_return")
    assert "Hint 2 of" in shown and "Hint 3 of" not in shown


def test_adding_an_assignment_keeps_the_work(grade, workspace):
    work = (workspace / "exercises" / "returns.py").read_bytes()
    grade(workspace, "init", ".", "--assignment", "05")
    assert (workspace / "exercises" / "returns.py").read_bytes() == work
    assert (workspace / "exercises" / "td_prediction.py").is_file()
