import json
import zipfile
from pathlib import Path

import pytest

from grader.student.gathering import read_work
from grader.student.handin import write_archive

QUICK = ("--assignment", "1", "--jobs", "1")


def test_the_archive_gets_the_same_score(workspace, grade, solve):
    solve("returns", ("def n_step_return", "def renamed"))
    first = grade("submit", ".", *QUICK)
    assert first.exit_code == 0 and "Score: 4 / 6" in first.stdout
    assert "4 / 6" in Path("hand-in/my work-report.html").read_text(encoding="utf-8")
    assert "<h1>Returns and" in Path("hand-in/my work-report.html").read_text(encoding="utf-8")
    before = set(workspace.rglob("*"))
    again = json.loads(grade("submit", "hand-in/my work.zip", "--json", *QUICK).stdout)
    assert (again["score"], again["flags"]) == (4, [])
    assert set(workspace.rglob("*")) == before


@pytest.mark.parametrize("out", ["hand-in", ".", "exercises"])
def test_a_second_submit_does_not_pick_up_the_first(workspace, grade, solve, out):
    stubs = (workspace / "exercises/returns.py").read_bytes()
    path = solve("returns")
    grade("submit", ".", "--out", out, *QUICK)
    path.write_bytes(stubs)
    assert json.loads(grade("submit", ".", "--out", out, "--json", *QUICK).stdout)["score"] == 0
    [archive] = workspace.rglob("*.zip")
    with zipfile.ZipFile(archive) as opened:
        assert not any(".zip" in name for name in opened.namelist())


def test_an_archive_of_other_files_is_work_and_no_copy(tmp_path):
    write_archive(tmp_path, "answers", {"returns.py": b"x = 1"}, "", tmp_path)
    (tmp_path / "scratch.py").write_bytes(b"y = 2")
    assert set(read_work(tmp_path)) == {"answers.zip/returns.py", "scratch.py"}


def test_the_students_own_files_are_never_overwritten(workspace, grade):
    with zipfile.ZipFile("hw.zip", "w") as archive:
        archive.write("exercises/returns.py")
    Path("hw-report.html").write_bytes(b"my essay")
    own = Path("hw.zip").read_bytes()
    for _ in range(2):
        assert grade("submit", "hw.zip", "--out", ".", *QUICK).exit_code == 0
    assert (Path("hw.zip").read_bytes(), Path("hw-report.html").read_bytes()) == (own, b"my essay")
    assert len(list(workspace.glob("hw*"))) == 4


def test_what_cannot_be_read_gets_no_score(workspace, grade):
    Path("hw.ipynb").write_bytes(b"%PDF-1.4")
    result = grade("submit", "hw.ipynb", "--json", "--out", "out")
    assert (
        result.exit_code == 1 and "Could not be graded: hw.ipynb is really a PDF" in result.stderr
    )
    assert json.loads(result.stdout)["score"] is None and not Path("out").exists()


def test_a_hand_in_opens_on_its_feedback_and_folds_what_is_not_started(workspace, grade, solve):
    solve("returns", ("gamma * ", ""))
    shown = grade("submit", ".", "--jobs", "1").stdout
    assert shown.split()[1] == "discounted_returns:"
    assert "assignments not started" in shown and "q_learning" not in shown
