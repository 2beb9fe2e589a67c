"""A fault of the course or the machine gives no mark, is listed, and is tried again."""

import errno
import json
import os
from types import SimpleNamespace

import pytest

import grader.engine
from grader.classroom.grading import jobs
from grader.errors import UngradableError
from grader.results import CheckResult, ExerciseResult

SHEET = "Student,ID,SIS User ID,Section,Homework 1 (7)\nOne,s1,,A,3\nTwo,s2,,A,3\n"


@pytest.fixture
def engine(monkeypatch):
    """Exercises in `broken` end in an error after a passed check, and those in `flagged` flag."""
    original = grader.engine.grade_exercise

    def grade_exercise(exercise, submission, *rest):
        grade_exercise.graded.append(exercise.name)
        if exercise.name in grade_exercise.flagged and "Odd import." not in submission.flags:
            submission.flags.append("Odd import.")
            submission.notes.append("Mind the import.")
        result = original(exercise, submission, *rest)
        if exercise.name in grade_exercise.broken and result.status == "passed":
            result = ExerciseResult.of_error(exercise.name, exercise.points / 2, "no room left")
            result.checks.insert(0, CheckResult("first", "passed", *[exercise.points / 2] * 2))
        return result

    grade_exercise.broken, grade_exercise.flagged, grade_exercise.graded = set(), set(), []
    monkeypatch.setattr(grader.engine, "grade_exercise", grade_exercise)
    return grade_exercise


def attention(output):
    return {each["student_id"]: each["attention"] for each in output["students"]}


def test_an_error_in_one_exercise_is_no_total_anywhere(desk, engine):
    desk.hand_in({"s1.py": desk.RIGHT, "s2.py": desk.HALF})
    desk.write("sheet.csv", SHEET + "".join(f"Absent,a{n},,A,\n" for n in range(40)))
    engine.broken = {"square"}
    summary = desk.run("class", "class", "--unconfined", "--jobs=1", "--roster=sheet.csv", code=3)
    assert "Median score: 4 / 10" in summary
    assert "No mark for square: no room left." in summary.partition("Need attention")[2]
    assert "s1,One,error,,10,4,\n" in desk.read("marks/gradebook.csv").replace("\r", "")
    assert "No mark for square: no room left." in desk.read("marks/class.html")
    assert "No mark yet" in desk.read("marks/reports/s1.html")

    [first] = [each for each in desk.grade(code=3)["students"] if each["student_id"] == "s1"]
    assert (first["score"], first["exercises"]) == (None, {"double": 4, "square": None})
    repeated = desk.grade("--repeat=s1", code=3)
    assert (repeated["score"], repeated["exercises"][1]["score"]) == (None, None)
    shown = desk.run("class", "class", "--unconfined", "--repeat=s1", code=3)
    assert "7 / 10" not in shown and "3 / 6" not in shown and "not compared" in shown

    assert "One (s1)" in desk.run("export", "sheet.csv", "--no-scale").partition("Left out")[2]
    assert "s1" not in desk.read("marks/upload.csv") and desk.scores("marks/final.csv")["s1"] == ""

    engine.broken, engine.graded[:] = set(), []
    assert desk.grade()["moved"] == []
    assert (engine.graded, desk.scores()["s1"]) == (["square"], "10")


def test_a_flag_lasts_as_long_as_a_result_that_raised_it(desk, engine):
    def change_reference(old, new):
        desk.write("reference/sums.py", desk.read("reference/sums.py").replace(old, new))
        return attention(desk.grade())["s1"]

    desk.hand_in({"s1.py": desk.RIGHT})
    engine.flagged = {"double", "square"}
    assert attention(desk.grade()) == attention(desk.grade()) == {"s1": ["Odd import."]}
    assert desk.grade("--repeat=s1")["flags"] == ["Odd import."]
    assert "Odd import." in desk.read("marks/class.html")
    engine.flagged = set()
    assert change_reference("2 * x", "x * 2") == ["Odd import."]
    assert "Mind the import." in desk.read("marks/reports/s1.html")
    assert change_reference("x * x", "x * 1 * x") == []


@pytest.mark.parametrize("number", [errno.EIO, errno.EACCES])
def test_a_file_that_the_machine_cannot_read_is_an_error(desk, monkeypatch, number):
    def unreadable(path):
        raise OSError(number, os.strerror(number), str(path))

    desk.hand_in({"s1.py": desk.RIGHT})
    desk.grade()
    desk.run("override", "s1", "--only=double", "--score=1")
    with monkeypatch.context() as patch:
        patch.setattr("grader.submission.files.io", SimpleNamespace(FileIO=unreadable))
        output = desk.grade(code=3)
    assert (output["students"][0]["status"], output["moved"]) == ("error", [])
    assert os.strerror(number) in json.dumps(attention(output))
    assert attention(desk.grade()) == {"s1": []}
    assert desk.scores() == {"s1": "7"}


def test_a_submission_that_was_too_slow_to_read_is_read_again(desk, monkeypatch):
    def too_slow(*_):
        raise UngradableError("The code takes too long to read.")

    desk.hand_in({"s1.py": desk.RIGHT})
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "open_work", too_slow)
        assert attention(desk.grade()) == {"s1": ["The code takes too long to read."]}
        assert desk.grade()["graded_now"] == 0
    desk.grade()
    assert desk.scores() == {"s1": "10"}
