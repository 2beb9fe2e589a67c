"""`grade override --import`."""

import pytest

WIDE = "student_id,bias,bias comment\ns1,2.5,Good\ns2,0,\ns3,,\n"


def bring(course, text, *options, code=0):
    course.write("sheet.csv", text)
    return course.run("override", "--import=sheet.csv", *options, code=code)


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        "\ufeffMarks\r\nID;Bias;Bias comment;Room\r\nS1;2,5;Good;4\r\n;;;\r\ns2 ;0/3;;4\r\n",
        "student_id,question,mark,comment\ns1,bias,2.5,\ns1,bias,,Good\ns2,bias,0,\n",
    ],
)
def test_marks_and_comments_come_from_columns_or_rows(course, text):
    assert "3 changes for 2 students" in bring(course, text)
    assert [course.scores()[id] for id in ("s1", "s2", "s3")] == ["12.5", "4", ""]
    assert "Good" in course.read("marks/reports/s1.html")
    assert "0 changes" in bring(course, text)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("s9,1,", "no one student"),
        (",1,", "no id"),
        ("s5,4,", "expected 0 to 3"),
        ("s5,50%,", "expected a number"),
        ("s5,2/10,", "out of 3"),
        ("s1,1,", "two cells"),
    ],
)
def test_one_bad_row_refuses_the_whole_sheet(course, row, cause):
    assert cause in bring(course, WIDE + row, code=2)
    assert not course.table("marks/history.csv")


def test_an_earlier_mark_is_replaced_only_when_asked(course):
    course.run("override", "s1", "--only=bias", "--score=1", "--by=A")
    assert "bias score: 1 (by A" in bring(course, WIDE, code=2)
    bring(course, WIDE, "--replace")
    assert course.scores()["s1"] == "12.5"
    assert "This overrules" in course.run("override", "s1", "--only=bias", "--score=1", "--by=A")


def test_an_edited_copy_of_the_table_changes_only_what_was_edited(course):
    course.run("override", "s1", "--only=bias", "--score=1")
    table = course.read("marks/gradebook.csv").replace("11,13,4,6,1", "11,13,4,5,1")
    assert "1 change for" in bring(course, table)
    assert course.scores()["s1"] == "10"


@pytest.mark.parametrize("table", ["gradebook.csv", "history.csv"])
def test_the_tables_of_a_lost_gradebook_bring_its_marks_back(desk, table):
    desk.hand_in({f"s{n}.py": desk.HALF for n in range(4)})
    desk.grade()
    desk.run("override", "s0", "--only=square", "--score=2", "--comment=-2 for the cube")
    desk.run("override", "s1", "--score=9")
    desk.run("override", "s2", "--excused")
    desk.grade("--out=new")
    desk.run("override", "--out=new", f"--import=marks/{table}")
    assert desk.table("new/gradebook.csv") == desk.table()
    if table == "history.csv":
        assert desk.run("override", "s0", "--out=new") == desk.run("override", "s0")


@pytest.mark.parametrize("row", [",bias,rubric item,", "s1,,items,abc", "s1,bias,score,-1"])
def test_a_damaged_history_is_refused(course, row):
    text = f"time,by,student_id,exercise,field,value\nnoon,A,{row}"
    assert "is damaged" in bring(course, text, code=2)


def test_marks_after_penalties_are_not_taken_for_totals(course):
    course.run("export")
    assert "after late penalties" in bring(course, course.read("marks/final.csv"), code=2)
