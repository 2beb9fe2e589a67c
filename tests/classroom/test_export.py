import pytest

CANVAS = (
    "\ufeffStudent;ID;SIS User ID;Section;Quiz (7);Homework 1 (12);Final Score\r\n"
    ";;;;;Manual Posting;\r\n"
    "    Points Possible;;;;5,00;10,00;(read only)\r\n"
    "One, Student;11;a;S;3,50;{};1,00\r\n"
    "One, Student;12;b;S;;{};1,00\r\n"
)
NOT_MARKED = "Three, Student;13;c;S;;7,00;1,00\r\nStudent, Test;99;;S;;;\r\n"
MOODLE = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
    'Participant 11,Student 1,{},100.00,"Wednesday, 3 March 2027, 6:31 PM",-,{}\n'
    'Participant 12,Student 2,{},100.00,"Monday, 1 March 2027, 6:31 PM",-,\n'
)
LATE = "due = {}\n[late]\npercent_per_day = 10\n"


@pytest.fixture
def canvas(desk):
    desk.hand_in({"one_11_501_hw.py": desk.RIGHT, "one_LATE_12_502_hw.py": desk.HALF})
    desk.hand_in({"three_13_503_hw.py": ""})
    desk.write("sheet.csv", CANVAS.format("", "") + NOT_MARKED)
    desk.grade("--roster=sheet.csv")
    return desk


@pytest.fixture
def moodle(desk):
    desk.hand_in({f"Student {n}_1{n}_assignsubmission_file/hw.py": desk.RIGHT for n in (1, 2)})
    desk.grade()
    return desk


def test_a_canvas_sheet_comes_back_in_its_dialect_and_erases_nothing(canvas):
    assert "Three, Student (13)  ungradable" in canvas.run("export", "sheet.csv")
    assert canvas.read("marks/upload.csv") == CANVAS.format("10,00", "4,00")

    canvas.set_policy(LATE.format("2027-03-01"))
    assert "does not say by how much" in canvas.run("export", "sheet.csv")
    assert ";12;" not in canvas.read("marks/upload.csv")
    canvas.run("override", "12", "--submitted=2027-03-03 08:00")
    canvas.run("override", "a", "--excused")
    canvas.run("export", "sheet.csv")
    assert canvas.read("marks/upload.csv") == CANVAS.format("EX", "3,20")

    canvas.write("sheet.csv", CANVAS.format("", "ex").replace("Homework 1", "Sums"))
    assert "--column" in canvas.run("export", "sheet.csv", code=2)
    assert "excused in the sheet" in canvas.run("export", "sheet.csv", "--column=Sums")
    assert "overwritten" in canvas.run("export", "marks/upload.csv", code=2)


def test_a_moved_deadline_changes_the_export_and_not_the_raw_scores(moodle):
    moodle.write("sheet.csv", MOODLE.format("", "Good.", "1.00"))
    moodle.set_policy(LATE.format("2027-03-01"))
    assert "--scale" in moodle.run("export", "sheet.csv", code=2)
    assert "replaces 1 different mark" in moodle.run("export", "sheet.csv", "--scale")
    late = MOODLE.format("80.00", "Good. Marking notes: Late penalty: 2 points.", "100.00")
    assert moodle.read("marks/upload.csv") == late
    assert moodle.scores() == {"11": "10", "12": "10"}
    assert moodle.scores("marks/final.csv") == {"11": "8", "12": "10"}

    moodle.write("sheet.csv", late)
    moodle.run("override", "11", "--extension=2027-03-02")
    moodle.run("export", "sheet.csv", "--scale")
    assert moodle.scores("marks/final.csv")["11"] == "9"
    moodle.set_policy(LATE.format("2027-03-04"))
    moodle.run("export", "sheet.csv", "--scale")
    assert moodle.read("marks/upload.csv") == MOODLE.format("100.00", "Good.", "100.00")


def test_a_translated_moodle_sheet(moodle):
    header = "Kennung,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert\n"
    row = 'Teilnehmer/in12,Student 2,,{},"10,00",-\n'
    moodle.write("sheet.csv", header + row.format(""))
    output = moodle.run("export", "sheet.csv", "--column=Bewertung")
    assert moodle.read("marks/upload.csv") == header + row.format('"10,00"')
    assert "Student 1 (11)  has a mark" in output


def test_blackboard_and_brightspace_sheets(desk):
    desk.hand_in({"s1.py": desk.HALF})
    desk.grade()
    for sheet in (
        '"Last Name","Username","HW [Total Pts: 20 Score] |123"\n"One","s1","{}"\n',
        "OrgDefinedId,HW Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#s1,{},#\n",
    ):
        desk.write("sheet.csv", sheet.format(""))
        desk.run("export", "sheet.csv", "--scale")
        assert desk.read("marks/upload.csv") == sheet.format("8.00")
    desk.write("sheet.csv", "Student,ID,Section,HW (1)\nOther,77,,\n")
    assert "Nobody" in desk.run("export", "sheet.csv", code=2)


def test_manual_changes_keep_their_history(canvas):
    canvas.run("override", "13", "--score=5", "--comment==sent by mail", "--by=Marker 1")
    canvas.run("override", "12", "--only=square", "--score=2.5")
    assert canvas.scores() == {"11": "10", "12": "6.5", "13": "5"}
    assert "=sent by mail" in canvas.read("marks/reports/13.html")
    history = canvas.run("override", "13", "--clear=score")
    assert all(text in history for text in ("Marker 1", "score: 5", "score: cleared", "no mark"))

    for wrong in (["77"], ["One, Student"], ["11", "--score=11"], ["11", "--score=nan"]):
        canvas.run("override", *wrong, code=2)
    canvas.run("override", "11", "--extension=01/02/2027", code=2)
    canvas.run("override", "11", "--only=triple", "--score=1", code=2)

    canvas.hand_in({"one_LATE_12_502_hw.py": canvas.RIGHT})
    student = canvas.grade()["students"][1]
    assert student["score"] == 6.5
    assert "changed after it was marked by hand" in student["attention"][0]


def test_canvas_test_student_is_never_missing_and_its_work_is_marked(canvas):
    assert list(canvas.table()) == ["11", "12", "13"]
    assert "Test" not in canvas.run("export", "sheet.csv")
    canvas.hand_in({"studenttest_99_504_hw.py": canvas.RIGHT})
    canvas.grade()
    canvas.run("export", "sheet.csv")
    assert "Student, Test;99;;S;;10,00;" in canvas.read("marks/upload.csv")


def test_exports_last_only_as_long_as_the_marks_in_them(canvas):
    exports = [canvas.folder / "marks" / name for name in ("upload.csv", "final.csv")]
    canvas.run("export", "sheet.csv")
    canvas.grade()
    assert all(path.exists() for path in exports)
    canvas.run("override", "12", "--score=5")
    assert not any(path.exists() for path in exports)
