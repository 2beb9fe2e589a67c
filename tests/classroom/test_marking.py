import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from grader.classroom.gradebook.book import open_gradebook
from grader.classroom.grading import jobs, local
from grader.sandbox.host import Sandbox

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and its limits")


def test_every_student_has_a_row_and_a_status(desk):
    desk.hand_in({"s1.py": desk.RIGHT, "s2/sums.py": desk.HALF, "s3.ipynb": "<html>"})
    desk.hand_in({"=1+1.py": desk.RIGHT, "team a.py": desk.HALF})
    desk.write(
        "roster.csv", "id,name,group\ns1,\x1b[2J@x,\ns2,,\ns3,,\ns4,,\ns5,,Team A\ns6,,Team A"
    )
    output = desk.run("class", "class", "--roster=roster.csv", "--unconfined")
    assert desk.read("marks/gradebook.csv").splitlines() == [
        "student_id,name,status,score,max_score,double,square",
        "'=1+1,,graded,10,10,4,6",
        r"s1,\x1b[2J@x,graded,10,10,4,6",
        "s2,,graded,4,10,4,0",
        "s3,,ungradable,,10,,",
        "s4,,missing,,10,,",
        "s5,,graded,4,10,4,0",
        "s6,,graded,4,10,4,0",
    ]
    attention = output.partition("Need attention (3)")[2]
    assert [line.split()[0] for line in attention.strip().splitlines()] == ["=1+1", "s3", "s4"]
    assert "web page" in desk.read("marks/reports/s3.html")
    report = desk.read("marks/reports/s5.html")
    with open_gradebook(desk.folder / "marks") as book:
        secret = book.get("secret")
    assert "x ** 3" in report
    assert not any(text in report for text in ("s6", "x * x", secret))


def test_a_second_run_grades_only_what_changed_and_shows_whose_score_moved(desk, monkeypatch):
    desk.hand_in({"s1.py": desk.RIGHT, "s2.py": desk.HALF, "s3.py": desk.HALF, "s4.py": ""})
    assert desk.grade()["graded_now"] == 4
    desk.run("override", "s3", "--only=double", "--score=1", "--comment=See me")
    untouched = os.stat("marks/reports/s1.html").st_mtime_ns

    desk.hand_in({"s2.py": desk.RIGHT})
    second = desk.grade()
    assert second["graded_now"] == 1
    assert [(m["id"], m["before"], m["after"]) for m in second["moved"]] == [("s2", 0, 6)]
    assert os.stat("marks/reports/s1.html").st_mtime_ns == untouched

    import grader.engine

    graded, original = [], grader.engine.grade_exercise
    monkeypatch.setattr(
        grader.engine,
        "grade_exercise",
        lambda e, *rest: graded.append(e.name) or original(e, *rest),
    )
    desk.write("reference/sums.py", desk.read("reference/sums.py").replace("x * x", "x * x * x"))
    moved = desk.grade()["moved"]
    assert graded == ["square"] * 3
    assert {(m["id"], m["after"], m["cause"]) for m in moved} == {
        (id, score, "checks changed") for id, score in (("s1", 0), ("s2", 0), ("s3", 6))
    }
    assert desk.scores() == {"s1": "4", "s2": "4", "s3": "7", "s4": ""}
    assert "See me" in desk.read("marks/reports/s3.html")


def test_an_appeal_repeats_the_very_same_grading(desk):
    desk.hand_in({"s1.py": desk.HALF})
    desk.grade()
    again = desk.grade("--repeat=s1")
    with open_gradebook(desk.folder / "marks") as book:
        assert again["exercises"][1] == book.results("s1")["square"].to_json()
    desk.hand_in({"s1.py": desk.RIGHT})
    assert "not the files" in desk.grade("--repeat=s1", code=2)
    assert desk.scores() == {"s1": "4"}


def test_a_fault_of_the_grader_is_no_zero_and_is_retried(desk, monkeypatch):
    desk.hand_in({"s1.py": desk.RIGHT})
    with monkeypatch.context() as patch:
        patch.setattr(Sandbox, "_start_child", None)
        desk.grade(code=3)
    assert (desk.table()["s1"]["status"], desk.scores()) == ("error", {"s1": ""})
    desk.grade()
    assert desk.scores() == {"s1": "10"}


@linux_only
def test_a_submission_that_kills_its_judge_stops_nobody_else(desk, monkeypatch):
    def fatal(job, **rest):
        return os._exit(1) if job.id == "s1" else jobs.grade_job(job, **rest)

    monkeypatch.setattr(local, "grade_job", fatal)
    desk.hand_in({f"s{n}.py": desk.RIGHT for n in range(9)})
    desk.grade("--jobs=2", code=3)
    assert desk.scores() == {f"s{n}": "" if n == 1 else "10" for n in range(9)}


def test_the_folder_remembers_its_exercises_and_keeps_absent_students(desk, monkeypatch):
    desk.hand_in({"s1.py": desk.RIGHT, "s2.py": desk.HALF})
    desk.grade("--only=double")
    assert "another --out" in desk.grade("--only=square", code=2)
    assert "another seed" in desk.grade("--seed=1", code=2)
    os.remove("class/s2.py")
    monkeypatch.chdir(desk.folder.parent)  # outside the course
    paths = [str(desk.folder / "class"), f"--out={desk.folder / 'marks'}"]
    assert "Not in the latest download" in desk.run("class", *paths, "--unconfined")
    assert desk.scores() == {"s1": "4", "s2": "4"}


def test_without_confinement_a_class_is_refused(desk, monkeypatch):
    monkeypatch.setattr(Sandbox, "protection", None)
    desk.hand_in({"s1.py": desk.RIGHT})
    assert "--unconfined" in desk.run("class", "class", code=2)


def test_a_killed_run_resumes_and_keeps_a_second_command_out(desk):
    desk.hand_in({f"s{n:02}.py": desk.HALF if n % 2 else desk.RIGHT for n in range(40)})
    desk.hand_in({"s39.py": desk.HALF.replace("return", "import time; time.sleep(0.7); return", 1)})
    with desk.start("--jobs=2") as process:
        while len(list(desk.folder.glob("marks/reports/*.html"))) < 3:
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert "did not finish" in desk.run("export", code=2)
    assert 0 < desk.grade()["graded_now"] <= 37
    assert desk.scores() == {f"s{n:02}": "4" if n % 2 else "10" for n in range(40)}
    with open_gradebook(desk.folder / "marks", create=True), desk.start() as rival:
        assert "Another grade command" in rival.communicate()[0]


@linux_only
def test_a_full_disk_loses_no_finished_mark(desk):
    import resource

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (64_000, resource.RLIM_INFINITY))

    desk.hand_in({f"s{n:02}.py": desk.RIGHT for n in range(30)})
    with desk.start("--jobs=1", preexec_fn=no_room) as process:
        assert "Finished marks are kept" in process.communicate()[0]
    finished = len(list(desk.folder.glob("marks/reports/*.html")))
    assert finished > 0
    assert 0 < desk.grade()["graded_now"] <= 30 - finished
    assert set(desk.scores().values()) == {"10"}


def test_a_gradebook_of_another_format_is_left_alone(desk):
    with open_gradebook(desk.folder / "marks", create=True) as book:
        book.set(kept=1)
    with closing(sqlite3.connect("marks/gradebook.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "format 99" in desk.run("export", code=2)
    desk.write("marks/gradebook.sqlite", json.dumps(list(range(99))))
    assert "not a gradebook" in desk.run("export", code=2)


@pytest.mark.parametrize("data", ["cases.csv", "tables/small/cases.csv"])
def test_a_change_of_the_checks_data_regrades_and_one_of_the_lesson_does_not(desk, data):
    [checks] = Path().glob("assignments/*/checks.py")
    table = checks.parent / data
    table.parent.mkdir(parents=True, exist_ok=True)
    table.write_text("1")
    checks.write_text(f"{checks.read_text()}\nDATA = {data!r}\n")
    desk.hand_in({"s1.py": desk.RIGHT})
    desk.grade()
    (checks.parent / "lesson.md").write_text("# Reworded")
    (checks.parent / "notes").mkdir()
    (checks.parent / "notes" / "todo.txt").write_text("more cases")
    assert desk.grade()["graded_now"] == 0
    table.write_text("2")
    assert desk.grade()["graded_now"] == 1


def test_a_known_mistake_that_never_ends_does_not_hang_the_judge(desk):
    forms = {"spins": "while True:\\n        pass", "cubes": "return x**3"}
    tables = [
        f'[{name}]\nexplanation = "It {name}."\n[[{name}.forms]]\nexercises = ["square"]\n'
        f'edits = [["return x * x", "{new}"]]\n'
        for name, new in forms.items()
    ]
    desk.write("reference/mistakes/sums.toml", "\n".join(["format = 1", *tables]))
    desk.hand_in({"s1.py": desk.HALF})
    assert desk.grade()["students"][0]["score"] == 4
    assert "It cubes." in next(Path("marks").rglob("s1*.html")).read_text(encoding="utf-8")
