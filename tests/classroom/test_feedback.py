import pytest

GROUPS = "name,canvas_user_id,user_id,login_id,group_name\nAnn,11,a,a,Lab 2\nBo,12,b,b,Lab 2\n"
TEAMS = (
    "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 11,Ann,Red_1,,10,-\nParticipant 12,Bo,Red_1,,10,-\nParticipant 5,Cy,Blue,,10,-\n"
)


def test_canvas_gets_the_two_numbers_by_which_it_knows_a_submission(desk):
    desk.hand_in({"ann_LATE_11_501_7_hw.py": desk.RIGHT, "429_12_502_hw.py": desk.HALF})
    desk.hand_in({"cy_13_503_hw.py": "", "di_14_text.html": "Hello"})
    desk.set_policy("due = 2027-03-01\n[late]\npercent = 25")
    desk.grade()
    desk.run("override", "11", "--comment=Neat work")
    assert "Canvas has no submission to attach it to" in desk.run("export")
    pages = desk.feedback()
    assert list(pages) == [
        f"{owner}_feedback.html" for owner in ("ann_11_501", "group429_12_502", "cy_13_503")
    ]
    assert all(text in pages["ann_11_501_feedback.html"] for text in ("7.5", "2.5", "Neat work"))
    assert "could not be graded" in pages["cy_13_503_feedback.html"]


def test_a_report_shows_the_mark_as_it_was_scaled_for_the_upload(desk):
    desk.hand_in({"s1.py": desk.HALF, "s2.py": desk.RIGHT})
    desk.grade()
    desk.write("sheet.csv", "Username,HW [Total Pts: 333 Score] |1\ns1,\n")
    desk.run("export", "sheet.csv", "--scale")
    ((name, page),) = desk.feedback().items()  # s2 is not in the upload
    assert (name, "133.2" in page) == ("s1.html", True)


def test_no_report_goes_out_while_its_penalty_is_unknown(desk):
    desk.hand_in({"ann_LATE_11_501_hw.py": desk.RIGHT, "bo_12_502_hw.py": desk.RIGHT})
    desk.set_policy("due = 2027-03-01\n[late]\npercent_per_day = 25")
    desk.grade()
    desk.run("export")
    assert list(desk.feedback()) == ["bo_12_502_feedback.html"]


@pytest.mark.parametrize(
    ("roster", "work", "name"),
    [
        (GROUPS, "lab2_11_501_hw.py", "lab2_11_501_feedback.html"),
        (
            TEAMS,
            "Red 1_5_assignsubmission_file/a.py",
            "Red 1_5_assignsubmission_file_feedback.html",
        ),
    ],
)
def test_a_group_gets_one_report_unless_part_of_it_is_personal(desk, roster, work, name):
    desk.hand_in({work: desk.RIGHT})
    desk.write("roster.csv", roster)
    desk.grade("--roster=roster.csv")
    assert desk.scores()["11"] == desk.scores()["12"] == "10"
    desk.run("export")
    ((found, page),) = desk.feedback().items()
    assert (found, "Ann" in page) == (name, False)
    desk.run("override", "12", "--comment=See me")
    assert "the group would all get it" in desk.run("export")
    assert not desk.feedback()


def test_a_participants_number_is_not_used_where_moodle_reads_it_as_a_groups(desk):
    desk.hand_in({"Red 1_5_assignsubmission_file/a.py": desk.RIGHT})
    desk.write("roster.csv", TEAMS)
    desk.grade("--roster=roster.csv")
    desk.run("override", "5", "--score=0")
    assert "Cy (5)  Moodle has no submission" in desk.run("export", "roster.csv")
    assert len(desk.feedback()) == 1
