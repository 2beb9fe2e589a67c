"""The wrong download, sheet, column or folder never gives a wrong mark."""

import pytest

CUBE = "def cube(x):\n    return x ** 3\n"
SHEET = "Student,ID,Section,{}\nPoints Possible,,,10\nA,s1,,\nB,s2,,\n"


@pytest.fixture
def term(desk):
    """A course with a second assignment, of which the first has been graded."""
    desk.write("reference/more.py", 'def cube(x):\n    """Return x cubed."""\n    return x**3\n')
    settings = 'format = 1\ntitle = "Powers"\n[exercises]\ncube = 5\n'
    desk.write("assignments/hw2/assignment.toml", settings)
    checks = desk.read("assignments/hw1/checks.py").replace('"double"', '"cube"')
    desk.write("assignments/hw2/checks.py", checks)
    desk.hand_in({"s1.py": desk.RIGHT, "s2.py": desk.HALF})
    desk.grade("--assignment=hw1")
    return desk


@pytest.mark.parametrize(
    ("keeps_old_answers", "code", "options", "cause"),
    [
        (False, CUBE, [], "It looks like hw2"),
        (False, CUBE, ["--assignment=hw1"], "It looks like hw2"),
        (False, CUBE, ["--assignment=hw2"], "holds the marks of Homework 1"),
        (False, "def other(): return 1\n", [], "replace the marks with zeros"),
        (True, CUBE, [], "newly answers hw2"),
    ],
)
def test_another_assignments_download(term, keeps_old_answers, code, options, cause):
    term.hand_in(
        dict.fromkeys(["s1.py", "s2.py"], code + (term.RIGHT if keeps_old_answers else ""))
    )
    assert cause in term.grade(*options, code=2)
    term.run("export")
    assert term.scores("marks/final.csv") == {"s1": "10", "s2": "4"}


def test_resubmissions_are_graded_and_the_instructor_can_insist(term):
    term.hand_in({"s1.py": term.HALF, "s2.py": term.RIGHT})
    assert [move["cause"] for move in term.grade()["moved"]] == ["new submission"] * 2
    term.hand_in({"s1.py": CUBE})
    assert term.grade()["students"][0]["score"] == 0
    term.hand_in({"s1.py": f"{CUBE}\n", "s2.py": CUBE})
    term.grade("--accept-download")
    assert term.scores() == {"s1": "0", "s2": "0"}


def test_the_next_download_does_not_replace_marks_for_the_whole_course(term):
    term.grade("--out=all")
    term.hand_in({"s1.py": CUBE, "s2.py": CUBE})
    assert "newly answers hw2" in term.grade("--out=all", code=2)


def test_two_assignments_are_both_graded_or_refused(term):
    summary = term.grade("--out=both", "--assignment=hw1", "--assignment=hw2")
    assert (summary["assignment"], summary["students"][0]["max_score"]) == (
        "Homework 1 and Powers",
        15,
    )
    assert term.grade("--out=both")["students"][0]["max_score"] == 15
    assert "only once" in term.run("reference", "--assignment=hw1", "--assignment=hw2", code=2)


def test_every_command_names_its_assignment(term):
    for command in (["class", "class"], ["class", "class", "--repeat=s1"]):
        assert "Homework 1" in term.run(*command, "--jobs=1", "--unconfined")
    assert "Homework 1" in term.run("override", "s1")
    assert "Homework 1" in term.run("export")


@pytest.mark.parametrize("heading", ["Week 2: powers (8)", "Homework 2 (8)", "Homework 12 (8)"])
def test_the_only_column_is_not_filled_if_it_is_another_assignments(term, heading):
    term.write("sheet.csv", SHEET.format(heading))
    assert "for something else" in term.run("export", "sheet.csv", code=2)
    term.run("export", "sheet.csv", f"--column={heading}")


def test_marks_stay_with_the_column_that_they_last_went_to(term):
    term.write("sheet.csv", SHEET.format("Sums (7)"))
    term.run("export", "sheet.csv")
    term.write("sheet.csv", SHEET.format("Project (8)"))
    assert "last went to “Sums”" in term.run("export", "sheet.csv", code=2)
    assert not (term.folder / "marks/upload.csv").exists()


@pytest.mark.parametrize("column", ["ID", "Student", "Section"])
def test_a_column_that_identifies_students_is_never_filled(term, column):
    term.write("sheet.csv", SHEET.format("Sums (7)"))
    assert "not a column for marks" in term.run("export", "sheet.csv", f"--column={column}", code=2)


def test_a_roster_that_matches_no_work_is_no_sheet(term):
    term.write("sheet.csv", SHEET.format("Sums (7)").replace(",s", ",t"))
    term.grade("--roster=sheet.csv")
    assert "Nobody" in term.run("export", "sheet.csv", code=2)


def test_an_edited_roster_and_the_deadline_count_from_any_folder(
    term, monkeypatch, tmp_path_factory
):
    term.set_policy("due = 2027-03-01\n[late]\npercent = 50")
    term.write("roster.csv", "id,submitted\ns1,2027-03-01\ns2,2027-03-01\n")
    term.grade("--roster=roster.csv")
    term.write("roster.csv", "id,submitted\ns1,2027-03-02\ns2,2027-03-01\ns3,\n")
    elsewhere = type(term)(tmp_path_factory.mktemp("another course"))
    monkeypatch.chdir(elsewhere.folder)
    term.run("export", f"--out={term.folder / 'marks'}")
    assert term.scores("marks/final.csv") == {"s1": "5", "s2": "4", "s3": ""}
