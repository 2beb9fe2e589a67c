"""Questions from the course's file to the export, as students and an instructor meet them."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from grader.classroom.gradebook.book import open_gradebook
from grader.classroom.gradebook.rubrics import item_key
from grader.kit import autograder
from grader.review.server import create_app
from grader.review.state import Classroom

QUESTIONS = """format = 1
[why]
points = 3
prompt = 'Why is $x \\times x$ never negative?'
rubric = [{ text = "Treats both signs", points = 2 }, { text = "Treats zero", points = 1 }]

[root]
points = 2
prompt = "Which positive number has the square 2?"
answer = 1.41421
tolerance = 0.00731

[more]
points = 0
prompt = "What about cubes?"
"""
PNG = b"\x89PNG\r\n\x1a\npixels"


@pytest.fixture
def desk(desk):
    desk.write("assignments/hw1/questions.toml", QUESTIONS)
    return desk


def answers(number, why="Signs cancel."):
    return f"## Question why\n{why}\n## Question root\n{number}\n"


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "reads `format = 1`"),
        ("tolerance = 0.00731", "", "root: tolerance: it is missing"),
        ("tolerance =", "tolerence =", "Did you mean tolerance?"),
        ("tolerance = 0.00731", "relative_tolerance = 5", "0.01 for 1%"),
        ("answer = 1.41421", "", "root: answer: expected a number, but it is missing"),
        ("answer = 1.41421", "answer = nan", "finite"),
        ("answer = 1.41421", 'answer = "1,4"', "root: answer: expected a number"),
        ("points = 3", "points = -3", "why: points: expected 0 or more"),
        ("points = 2 }", "points = 4 }", "rubric, item 1: points"),
        ("Treats zero", "Treats both signs", "rubric, item 2: text"),
        ("points = 3", "points = 3\nanswer = 1", "not both"),
        ("[more]", "[Double]", "the exercise double"),
        ("[more]", '["../x"]', "a name starts with a letter"),
        ("What about", "What \\beta", "single quotes"),
    ],
)
def test_a_fault_in_the_file_is_named(desk, old, new, message):
    desk.write("assignments/hw1/questions.toml", QUESTIONS.replace(old, new))
    output = desk.run("init", "work", code=2)
    assert "questions.toml" in output
    assert message in output


def test_from_the_workspace_to_the_export(desk, monkeypatch):
    desk.set_policy("due = 2027-03-01T12:00:00\n[late]\npercent_per_day = 10")
    desk.run("init", "work")
    desk.write("work/exercises/sums.py", desk.RIGHT)
    monkeypatch.chdir("work")
    output = " ".join(desk.run("check", "--jobs=1").split())
    assert "Not answered: why, root, more (practice)." in output
    assert "Next: answer why in exercises/hw1-answers.md" in output
    text = desk.read("work/exercises/hw1-answers.md")
    text = text.replace("*Write your answer here.*", "<b>See</b> ![](signs.png)", 1)
    desk.write("work/exercises/hw1-answers.md", text.replace("Write one number here.", "1,41"))
    desk.write("work/exercises/signs.png", PNG)
    report = json.loads(desk.run("check", "--jobs=1", "--json"))
    assert [each["answered"] for each in report["questions"]] == [True, True, False]
    desk.run("submit", "exercises", "--jobs=1")
    monkeypatch.chdir(desk.folder)
    desk.hand_in({"ana.zip": Path("work/hand-in/exercises.zip").read_bytes()})

    [ana] = desk.grade()["students"]
    assert (ana["status"], ana["score"], ana["max_score"]) == ("unmarked", None, 15)
    assert ana["exercises"] == {"double": 4, "square": 6, "root": 2, "why": None}
    desk.run("export")
    assert desk.scores("marks/final.csv") == {"ana": ""}

    browser = create_app(Classroom(Path("marks").resolve()), "token").test_client()
    page = browser.get("/student?id=ana&part=why&token=token").text
    assert "&lt;b&gt;See" in page
    assert browser.get("/attachment?id=ana&part=why&number=1").data == PNG
    assert "1,41" in browser.get("/student?id=ana&part=root").text
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
    form["items"] = item_key("Treats both signs")
    assert browser.post("/student?id=ana&part=why", data=form).status_code == 303
    desk.run("override", "ana", "--submitted", "2027-03-01 13:00")
    desk.run("export")
    assert desk.scores("marks/final.csv") == {"ana": "12.6"}  # 14 points, a day late
    assert "Treats both signs" in desk.read("marks/reports/ana.html")
    assert "1.41421" not in desk.read("marks/reports/ana.html")


def test_each_kind_of_work_gets_a_mark_or_a_person(desk):
    prose = json.dumps({"cells": [{"cell_type": "markdown", "source": answers("1.414")}]})
    desk.hand_in(
        {f"{id}/sums.py": desk.RIGHT for id in ("wrong", "vague", "scan", "blank", "none")}
    )
    desk.hand_in({"wrong/a.md": answers("1.5"), "vague/a.md": answers("1,414")})
    desk.hand_in({"scan/all.pdf": "%PDF-1.7", "blank/a.md": answers("")})
    desk.hand_in({"words/a.md": answers("141%"), "cells/a.ipynb": prose})
    desk.hand_in({"broken/a.md": answers("1.414"), "broken/a.ipynb": prose[:30]})
    students = {each["student_id"]: each for each in desk.grade()["students"]}
    assert {id: each["exercises"]["root"] for id, each in students.items()} == {
        **dict.fromkeys(("wrong", "blank", "none"), 0),
        **dict.fromkeys(("vague", "scan", "broken")),
        **dict.fromkeys(("words", "cells"), 2),
    }
    assert students.pop("broken")["status"] == "ungradable"
    assert {each["status"] for each in students.values()} == {"unmarked"}
    assert "No code was handed in" in students["words"]["attention"][0]
    assert "No file has a place for root" in students["none"]["attention"][0]
    assert "root needs a mark by hand" in students["vague"]["attention"][0]

    desk.run("override", "vague", "--only", "why", "--score", "3")
    assert desk.table()["vague"]["status"] == "unmarked"
    desk.run("override", "vague", "--only", "root", "--score", "2")
    again = desk.grade()
    [vague] = [each for each in again["students"] if each["student_id"] == "vague"]
    assert (again["graded_now"], vague["score"], vague["attention"]) == (0, 15, [])
    assert "to mark" in desk.read("marks/class.html")
    desk.run("class", "class", "--unconfined", "--repeat", "scan")

    desk.write("assignments/hw1/questions.toml", QUESTIONS.replace("0.00731", "0.1"))
    [move] = desk.grade()["moved"]
    assert (move["id"], move["exercise"], move["after"]) == ("wrong", "root", 2)


def test_documents_change_no_digest_where_no_question_counts(desk):
    def digest():
        desk.grade()
        with open_gradebook(Path("marks")) as book:
            return book.records()[0].digest

    Path("assignments/hw1/questions.toml").unlink()
    desk.hand_in({"ana/sums.py": desk.RIGHT})
    before = digest()
    desk.hand_in({"ana/notes.md": "Hello", "ana/plot.png": PNG})
    assert digest() == before
    desk.write("assignments/hw1/questions.toml", 'format = 1\n[a]\npoints = 0\nprompt = "Why?"')
    assert digest() == before


def test_a_notebook_takes_only_its_own_files_along(desk):
    desk.run("init", "work")
    text = desk.read("work/notebooks/hw1.ipynb")
    links = "![](img/a.png) ![](../outside.png)"
    desk.write("work/notebooks/hw1.ipynb", text.replace("*Write your answer here.*", links, 1))
    for name in ("img/a.png", "../outside.png", "root.pdf", "root canal bill.pdf"):
        desk.write(f"work/notebooks/{name}", PNG + name.encode())
    output = " ".join(desk.run("submit", "work/notebooks/hw1.ipynb", "--jobs=1").split())
    assert "links to ../outside.png" in output
    assert "Not answered: more (practice)." in output
    packed = unzipped(Path("hand-in/hw1.zip").read_bytes())
    assert set(packed) == {"hw1.ipynb", "img/a.png", "root.pdf", "report.html"}


def test_a_release_keeps_the_answers_from_students_and_marks_numbers_on_gradescope(desk):
    def release():
        output = desk.run("release", "--out", "out", "--jobs=1", "--unconfined")
        files = {p.name: p.read_bytes() for p in Path("out/student").rglob("*") if p.is_file()}
        [wheel] = [name for name in files if name.endswith(".whl")]
        return output, files | unzipped(files[wheel])

    def results(number):
        desk.write("run/submission/a.md", answers(number))
        autograder.main(desk.folder / "run")
        return json.loads(desk.read("run/results/results.json"))

    desk.write("assignments/hw1/lesson.md", "# Sums\n")
    desk.write("assignments/hw1/hints.toml", 'format = 1\ndouble = ["Add."]\nsquare = ["Times."]\n')
    output, kit = release()
    assert "12 points" in output
    assert "leaves 3 more points to Gradescope's manual grading" in output
    for name in ("hw1.ipynb", "hw1-answers.md", "grader/builtin/assignments/hw1/questions.toml"):
        assert b"has the square 2?" in kit[name]

    for name, content in unzipped(Path("out/gradescope.zip").read_bytes()).items():
        desk.write(f"run/source/{name}", content)
    desk.write("run/submission/sums.py", desk.RIGHT)
    right, wrong, vague = results("1.41"), results("1.5"), results("1,414")
    assert (right["score"], wrong["score"]) == (12, 10)
    assert right["output"] == wrong["output"]  # so resubmitting tells nothing
    assert right["tests"][-1]["visibility"] == "after_published"
    assert [test["name"] for test in right["tests"]] == ["double", "square", "root"]
    assert "score" not in vague["tests"][-1]
    assert (right["extra_data"]["is_mark"], vague["extra_data"]["is_mark"]) == (True, False)
    assert "not one plain number" in vague["output"]

    # A kit that stays the same when the secrets change holds no trace of them, not even a hash.
    other = QUESTIONS.replace("1.41421", "7.5").replace("0.00731", "0.5").replace("Treats", "Has")
    desk.write("assignments/hw1/questions.toml", other)
    assert release()[1] == kit
