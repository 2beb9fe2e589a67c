import pytest

CANVAS = (
    "\ufeffStudent;ID;SIS User ID;Section;Quiz (7);Homework 1 (12);Final Score\r\n"
    ";;;;;Manual Posting;\r\n"
    "    Points Possible;;;;5,00;10,00;(read only)\r\n"
    "One, Student;11;a;S;3,50;{};1,00\r\n"
    "One, Student;12;b;S;;{};1,00\r\n"
)
UPLOAD = (
    "\ufeffStudent;ID;SIS User ID;Section;Homework 1 (12)\r\n"
    ";;;;Manual Posting\r\n"
    "    Points Possible;;;;10,00\r\n"
    "One, Student;11;a;S;{}\r\n"
    "One, Student;12;b;S;{}\r\n"
)
NOT_MARKED = "Three, Student;13;c;S;;7,00;1,00\r\nStudent, Test;99;;S;;;\r\n"
MOODLE = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
    'Participant 11,Student 1,{},100.00,"Wednesday, 3 March 2027, 6:31 PM",-,{}\n'
    'Participant 12,Student 2,{},100.00,"Monday, 1 March 2027, 6:31 PM",-,\n'
)
MOODLE_UPLOAD = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 11,Student 1,{},100.00,-,{}\nParticipant 12,Student 2,100.00,100.00,-,\n"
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
    assert canvas.read("marks/upload.csv") == UPLOAD.format("10,00", "4,00")

    canvas.set_policy(LATE.format("2027-03-01"))
    assert "does not say by how much" in canvas.run("export", "sheet.csv")
    assert ";12;" not in canvas.read("marks/upload.csv")
    canvas.run("override", "12", "--submitted=2027-03-03 08:00")
    canvas.run("override", "a", "--excused")
    canvas.run("export", "sheet.csv")
    assert canvas.read("marks/upload.csv") == UPLOAD.format("EX", "3,20")

    canvas.write("sheet.csv", CANVAS.format("", "ex").replace("Homework 1", "Sums"))
    assert "--column" in canvas.run("export", "sheet.csv", code=2)
    assert "excused in the sheet" in canvas.run("export", "sheet.csv", "--column=Sums")
    assert "overwritten" in canvas.run("export", "marks/upload.csv", code=2)


def test_a_moved_deadline_changes_the_export_and_not_the_raw_scores(moodle):
    moodle.write("sheet.csv", MOODLE.format("", "Good.", "1.00"))
    moodle.set_policy(LATE.format("2027-03-01"))
    assert "--scale" in moodle.run("export", "sheet.csv", code=2)
    assert "replaces 1 different mark" in moodle.run("export", "sheet.csv", "--scale")
    late = "80.00", "Good. Marking notes: Late penalty: 2 points."
    assert moodle.read("marks/upload.csv") == MOODLE_UPLOAD.format(*late)
    assert moodle.scores() == {"11": "10", "12": "10"}
    assert moodle.scores("marks/final.csv") == {"11": "8", "12": "10"}

    moodle.write("sheet.csv", MOODLE.format(*late, "100.00"))
    moodle.run("override", "11", "--extension=2027-03-02")
    moodle.run("export", "sheet.csv", "--scale")
    assert moodle.scores("marks/final.csv")["11"] == "9"
    moodle.set_policy(LATE.format("2027-03-04"))
    moodle.run("export", "sheet.csv", "--scale")
    assert moodle.read("marks/upload.csv") == MOODLE_UPLOAD.format("100.00", "Good.")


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
    assert "Student, Test;99;;S;10,00" in canvas.read("marks/upload.csv")


def test_exports_last_only_as_long_as_the_marks_in_them(canvas):
    exports = [
        canvas.folder / "marks" / name for name in ("upload.csv", "final.csv", "feedback.zip")
    ]
    canvas.run("export", "sheet.csv")
    canvas.grade()
    assert all(path.exists() for path in exports)
    canvas.run("override", "12", "--score=5")
    assert not any(path.exists() for path in exports)


@pytest.fixture
def fill(desk):
    """Exports 4 out of 10 to a sheet of one row, and gives the cell or the refusal."""
    desk.hand_in({"s1.py": desk.HALF})
    desk.grade()

    def fill(heading, *options, code=0):
        desk.write("sheet.csv", f"Username\t{heading}\ns1\t\n".encode("utf-16"))
        output = desk.run("export", "sheet.csv", *options, code=code)
        if code:
            return output
        return (desk.folder / "marks/upload.csv").read_text("utf-16").split()[-1]

    return fill


@pytest.mark.parametrize(
    ("heading", "mark"),
    [
        ("HW [Total Pts: 1,000 Score] |1", "400.00"),
        ("HW [Total Pts: 12.125 Score] |1", "4.85"),
        ("HW [Gesamtpunktzahl: 1.000 Punktzahl] |1", "400.00"),
        ("HW [EXTRA] [Total Pts: 2 Percentage] |1", "40.00"),
        ("Total [Total Pts: up to 2 Score] |2\tHW [Total Pts: 5 Score] |1", "2.00"),
        ("HW Points Grade <Numeric MaxPoints:2 Weight:10 Category:Labs>", "0.80"),
    ],
)
def test_the_maximum_in_a_heading(fill, heading, mark):
    assert fill(heading, "--scale") == mark


@pytest.mark.parametrize(
    ("heading", "option", "cause"),
    [
        ("HW [Total Pts: up to 10 Score] |1", "--scale", "calculated"),
        ("HW [Total Pts: 10 Letter] |1", "--scale", "shown as Letter"),
        ("HW [Total Pts: 10 Percentage] |1", "--no-scale", "percentages"),
        ("HW [Total Pts: 3 Score] |1", "--no-scale", "above the 3"),
        ("HW Points Grade <PassFail MaxPoints:10>", "--scale", "not a numeric"),
    ],
)
def test_columns_that_cannot_take_the_marks(fill, heading, option, cause):
    assert cause in fill(heading, option, code=2)


def test_points_possible_that_was_sorted_to_the_bottom(canvas):
    canvas.write("sheet.csv", "Student,ID,Section,HW (1)\nOne,11,S,\n  Points Possible,,,5.00\n")
    assert "out of 5" in canvas.run("export", "sheet.csv", code=2)
    canvas.run("export", "sheet.csv", "--scale")
    assert canvas.read("marks/upload.csv").endswith("Points Possible,,,5.00\nOne,11,S,5.00\n")


def test_brightspaces_usual_export(desk):
    desk.hand_in({"101-555 - Ann Lee- Mar 4, 2027 1015 AM - hw.py": desk.HALF})
    sheet = (
        "OrgDefinedId,Username,Last Name,First Name,{}HW Points Grade <Numeric MaxPoints:10>,"
        "End-of-Line Indicator\n#7,#al,Lee,Ann,{},#\n"
    )
    desk.write("sheet.csv", sheet.format("Quiz Points Grade <Numeric MaxPoints:7>,", "7,"))
    desk.grade("--roster=sheet.csv")
    desk.run("export", "sheet.csv", "--column=HW")
    assert desk.read("marks/upload.csv") == sheet.format("", "4.00")


def test_anonymous_work_says_why_it_cannot_be_uploaded(desk):
    desk.hand_in({"anon_Xy7Qz_501_hw.py": desk.RIGHT})
    desk.write("sheet.csv", CANVAS.format("", ""))
    assert "anonymous grading" in desk.grade()["students"][0]["attention"][0]
    assert "anonymous grading" in desk.run("export", "sheet.csv", code=2)


def test_canvas_groups_without_their_list_are_pointed_out(desk):
    desk.hand_in({"lab2_11_501_hw.py": desk.RIGHT})
    desk.write("sheet.csv", CANVAS.format("", ""))
    output = desk.run("class", "class", "--unconfined", "--roster=sheet.csv")
    assert "group" in output and "lab2" in output


def test_an_unreadable_maximum_is_not_taken_for_ours(canvas):
    canvas.write("sheet.csv", CANVAS.format("", "").replace("10,00", "#VALUE!"))
    assert "not a number" in canvas.run("export", "sheet.csv", code=2)


QUESTION = 'format = 1\n[why]\npoints = 10\nprompt = "Why?"\n'


def test_written_work_is_left_out_until_marked_and_then_shares_the_penalty(desk):
    desk.write("assignments/hw1/questions.toml", QUESTION)
    desk.set_policy("due = 2027-03-01\n[late]\npercent = 50")
    desk.hand_in({"s1/hw.py": desk.RIGHT, "s1/why.md": "Because."})
    desk.write("sheet.csv", "id,submitted,score\ns1,2027-03-02,\n")
    desk.grade()
    assert "a person must mark why" in desk.run("export", "sheet.csv")
    assert (desk.read("marks/upload.csv"), desk.feedback()) == ("id,score\n", {})
    desk.run("override", "s1", "--only=why", "--score=6")
    desk.run("export", "sheet.csv")
    assert desk.read("marks/upload.csv") == "id,score\ns1,8.00\n"
    assert desk.grade("--only=double")["graded_now"] == 0  # the files are the same ones


def test_a_new_question_is_not_blamed_on_the_student(desk):
    desk.hand_in({"s1/hw.py": desk.RIGHT, "s1/why.md": "Because."})
    desk.grade()
    desk.write("assignments/hw1/questions.toml", QUESTION)
    desk.write("reference/sums.py", desk.read("reference/sums.py").replace("2 * x", "3 * x"))
    assert "gained or lost its questions" in desk.grade()["moved"][0]["cause"]
