"""The first release's gradebook keeps every mark and every manual change."""

import csv
import json
import re
import sqlite3
from contextlib import closing

import pytest

from grader.review.server import create_app
from grader.review.state import Classroom

OUT = ("--out", "../class/marks")
CLASS = ("class", "../class/submissions", *OUT, "--jobs", 1, "--unconfined")
TABLES = ("gradebook.csv", "final.csv", "upload.csv")


@pytest.fixture
def course(unpack):
    return unpack("course")


@pytest.fixture
def marks(unpack):
    return unpack("class") / "marks"


def read_tables(marks):
    texts = {name: (marks / name).read_text(encoding="utf-8-sig") for name in TABLES}
    return {name: list(csv.DictReader(text.splitlines())) for name, text in texts.items()}


def export_again(grade, course, marks):
    for name in ("final.csv", "upload.csv"):
        (marks / name).unlink(missing_ok=True)
    grade(course, "export", "../class/sheet.csv", *OUT)
    return read_tables(marks)


def test_it_is_exported_as_before_with_no_regrade(grade, course, marks, assert_kept):
    assert_kept(read_tables(marks), export_again(grade, course, marks))


@pytest.mark.parametrize("upgraded", [False, True])
def test_manual_marks_survive_a_regrade(grade, course, marks, stored_json, assert_kept, upgraded):
    before = read_tables(marks)
    if upgraded:
        grade(course, "upgrade")
    # The first release gave no partial credit in these exercises.
    (course / "grade.toml").write_text("format = 1\npartial_credit = false\n", encoding="utf-8")
    summary = json.loads(grade(course, *CLASS, "--json"))
    assert_kept(stored_json("class") | {"graded_now": 5}, summary, reworded=["attention"])
    assert_kept(before, export_again(grade, course, marks))
    assert "Très bien." in (marks / "reports" / "s1.html").read_text(encoding="utf-8")


def test_the_history_is_whole_and_can_be_added_to(grade, course, marks):
    history = grade(course, "override", "s2", *OUT, "--score", 3, "--by", "marker")
    for text in ("First thoughts.", "Off by one.", "staff", "marker"):
        assert text in history
    assert "2027-03-04" in grade(course, "override", "s3", *OUT)
    # The reports were written again, from results that the first release had stored.
    assert "You divide by one more" in (marks / "reports" / "s2.html").read_text(encoding="utf-8")


def test_the_built_in_course_does_not_stand_in_for_its_course(grade, marks):
    assert "no longer in" in grade(marks.parent, "export", "--out", "marks", status=2)


def test_it_opens_in_the_review_with_no_regrade(course, marks, monkeypatch):
    monkeypatch.chdir(course)
    with closing(sqlite3.connect(marks / "gradebook.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
    client = create_app(Classroom(marks), "secret").test_client()
    overview = client.get("/?token=secret").text
    links = re.findall(r'href="(/student[^"]*)', overview)
    pages = [client.get(link.replace("&amp;", "&")) for link in links]
    assert {page.status_code for page in pages} == {200}
    for text in ("First thoughts.", "You divide by one more", "The code: s2.py", "2027-03-04"):
        assert any(text in page.text for page in pages), text
