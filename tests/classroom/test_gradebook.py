"""The gradebook loses nothing: not to other writers, a new roster, damage or a lower maximum."""

import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from click.testing import CliRunner

from grader.classroom.gradebook.book import open_gradebook
from grader.classroom.gradebook.enrolment import load_students
from grader.classroom.gradebook.overrides import make_changes
from grader.classroom.gradebook.stored_files import stored_files
from grader.cli import main


@pytest.fixture
def graded(desk):
    desk.hand_in({"s1.py": desk.RIGHT, "s2.py": desk.HALF})
    desk.write("roster.csv", "id,name\ns1,One\ns2,Two\ns3,Three")
    desk.grade("--roster=roster.csv")
    return desk


def attention(desk):
    return {each["student_id"]: " ".join(each["attention"]) for each in desk.grade()["students"]}


def test_four_markers_and_a_run_write_at_once(graded):
    def mark(marker):
        made = 0
        while made < 5 or (run.poll() is None and made < 200):
            with open_gradebook(graded.folder / "marks") as book:
                student = load_students(book)[0]
                book.add_changes(make_changes(student, "", {"comment": str(made)}, marker))
            made += 1
            time.sleep(0.03)  # so that the changes are spread over the run
        return made

    graded.hand_in({f"t{n}.py": graded.HALF for n in range(8)})
    with graded.start("--jobs=1") as run, ThreadPoolExecutor(4) as pool:
        counts = dict(zip("ABCD", pool.map(mark, "ABCD"), strict=True))
        assert run.wait() == 0
    with open_gradebook(graded.folder / "marks") as book:
        history = book.changes()["s1"]
    for marker, count in counts.items():
        assert [int(each.value) for each in history if each.author == marker] == [*range(count)]
    assert graded.scores()["t7"] == "4"


def test_a_mark_is_given_while_a_run_holds_the_folder(graded):
    with open_gradebook(graded.folder / "marks", create=True):
        graded.run("override", "s2", "--score=7")
        assert "Another grade command" in graded.grade(code=2)
    assert graded.scores()["s2"] == "7"


def test_students_files_are_stored_again_without_a_regrade(graded):
    marks = graded.folder / "marks"
    with open_gradebook(marks) as book:
        digest = book.records()[1].digest
    graded.write(f"marks/submissions/{digest}.zip", "damaged")
    assert graded.grade()["graded_now"] == 0
    assert stored_files(marks, digest) == {"s2.py": graded.HALF.encode()}


@pytest.mark.parametrize("mark", [["--only=square", "--score=6"], ["--score=10"]])
def test_a_manual_mark_above_a_lowered_maximum_is_no_mark(graded, mark):
    graded.run("override", "s2", *mark)
    graded.run("override", "s1", "--only=square", "--score=2")
    path = "assignments/hw1/assignment.toml"
    graded.write(path, graded.read(path).replace("square = 6", "square = 5"))
    reasons = attention(graded)
    assert "above the maximum" in reasons["s2"]
    assert "was out of 6" in reasons["s1"]
    assert graded.table()["s2"]["status"] == "unmarked"
    graded.run("export")
    assert graded.scores("marks/final.csv") == {"s1": "6", "s2": "", "s3": ""}


@pytest.mark.parametrize("option", ["--excused", "--extension=2027-03-04", "--clear=excused"])
def test_what_applies_to_the_whole_assignment_refuses_one_exercise(graded, option):
    assert "leave out --only" in graded.run("override", "s2", "--only=square", option, code=2)
    assert graded.scores()["s2"] == "4"


def test_an_excused_student_takes_no_score(graded):
    assert "is excused" in graded.run("override", "s2", "--excused", "--score=5", code=2)
    graded.run("override", "s2", "--excused")
    assert "is excused" in graded.run("override", "s2", "--only=square", "--score=5", code=2)
    graded.run("override", "s2", "--clear=excused", "--score=5")
    assert graded.scores()["s2"] == "5"


def test_a_student_with_only_a_manual_mark_outlasts_a_new_roster(graded):
    graded.run("override", "s3", "--score=5", "--comment=On paper")
    assert "On paper" in graded.read("marks/reports/s3.html")
    graded.write("roster.csv", "id,name\ns1,One\ns2,Two")
    graded.grade("--roster=roster.csv")
    assert graded.scores()["s3"] == "5"
    assert "No longer on the roster" in attention(graded)["s3"]


def test_a_comment_says_that_it_is_older_than_the_submission(graded):
    graded.run("override", "s2", "--comment=It cubes")
    graded.hand_in({"s2.py": graded.RIGHT})
    assert "changed after it was commented on" in attention(graded)["s2"]
    assert "before your latest submission" in graded.read("marks/reports/s2.html")


@pytest.mark.parametrize("emptied", [False, True])
def test_a_lost_gradebook_does_not_take_the_tables_with_it(graded, emptied):
    graded.run("override", "s2", "--score=7", "--comment=Fine")
    (graded.folder / "marks/gradebook.sqlite").unlink()
    if emptied:
        graded.write("marks/gradebook.sqlite", "")
    assert "missing or empty" in graded.grade(code=2)
    assert graded.scores()["s2"] == "7"
    assert graded.table("marks/history.csv")["s2"]["value"] == "Fine"


def test_a_damaged_byte_never_gives_a_traceback(graded):
    graded.run("override", "s2", "--only=square", "--score=2", "--comment=Fine")
    whole = (graded.folder / "marks/gradebook.sqlite").read_bytes()
    rng, refused = random.Random(0), 0
    for place in rng.sample([place for place, byte in enumerate(whole) if byte], 150):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.randrange(8)
        graded.write("marks/gradebook.sqlite", bytes(damaged))
        result = CliRunner().invoke(main, ["override", "s2", "--comment=Again"])
        assert result.exit_code in (0, 2), (place, result.output)
        refused += "damaged" in result.output
    assert refused > 30


def test_format_2_opens_whole(graded):
    graded.run("override", "s2", "--only=square", "--score=2")
    before = graded.table()
    with closing(sqlite3.connect("marks/gradebook.sqlite")) as database:
        database.executescript(
            """
            ALTER TABLE results DROP COLUMN behaviour; ALTER TABLE results DROP COLUMN why;
            ALTER TABLE changes DROP COLUMN max_score; ALTER TABLE settings DROP COLUMN checksum;
            DELETE FROM settings WHERE name IN ('reports', 'revision');
            CREATE TABLE reports (file TEXT PRIMARY KEY, key TEXT NOT NULL);
            INSERT INTO reports VALUES ('reports/old.html', 'key');
            PRAGMA journal_mode = WAL; PRAGMA user_version = 2;
            """
        )
    graded.write("marks/reports/old.html", "of an id that is no more")
    assert graded.grade()["graded_now"] == 0
    assert graded.table() == before
    assert not (graded.folder / "marks/reports/old.html").exists()
    with closing(sqlite3.connect("marks/gradebook.sqlite")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
