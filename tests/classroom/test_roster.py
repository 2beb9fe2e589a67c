import io
from datetime import datetime

import openpyxl
import pytest

from grader.classroom.gradebook.records import SubmissionRecord
from grader.classroom.lms.layouts import Entry
from grader.classroom.lms.matching import identify, pair
from grader.classroom.lms.roster import Person, people_in, read_class_sheet
from grader.errors import InputError

CLEAN = 'student_id,name\n007,"Élève, One"\ns2,Student 2\n'


def people(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return people_in(read_class_sheet(tmp_path / "roster.csv"))


def works(layout, *pairs):
    return [SubmissionRecord(Entry(id, name, layout), True) for id, name in pairs]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN + "s2,Student 2\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\nStudent ID;Name\n007;Élève, One\n;\n\ns2 ;Student 2;;\n",
        "Class list, spring\n\nName\tID\nÉlève, One\t007\nStudent 2\ts2",
    ],
)
def test_a_roster_however_it_was_saved(tmp_path, content):
    found = [(person.ids, person.name) for person in people(tmp_path, content)]
    assert found == [(["007"], "Élève, One"), (["s2"], "Student 2")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1252"), "UTF-8"),
        (b"PK\3\4 and no more", "Excel workbook"),
        (b"\xd0\xcf\x11\xe0 and so on", "old or locked"),
        ("s1,Ann\ns2,Bo\n", "column of ids"),
        ("id,submitted\ns1,2027-03-01\ns1,2027-03-04\n", "on two rows"),
        ("", "empty"),
        ("name\nStudent 1\n", "column of ids"),
        (CLEAN + "s2,Student 3\n", "two students"),
        (CLEAN + "s3,Three, Student\n", "longer than the header"),
        (CLEAN + 's3,"Stud', "not a whole CSV"),
    ],
)
def test_a_roster_that_cannot_be_trusted_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        people(tmp_path, content)


def test_ids_match_in_any_column_and_names_alone_do_not():
    roster = [Person(["1", "S.One"], "Same"), Person(["7.0"], "Same"), Person(["3"], "Other")]
    found = works("plain", ("007", ""), ("s.one", ""), ("9", "Other"))
    assert pair(roster, found) == {0: 1, 1: 0}


def test_brightspace_matches_by_name_unless_two_share_it():
    roster = [Person(["a"], "One, Student"), Person(["b"], "Same Name"), Person(["c"], "Same Name")]
    assert pair(roster, works("brightspace", ("71", "Student One"), ("72", "Same Name"))) == {0: 0}


def test_a_moodle_team_goes_to_its_members_and_not_to_the_participant_of_its_number():
    roster = [Person(["5"], "Student 5", "Blue"), *(Person([n], "S", "Red") for n in "67")]
    assert pair(roster, works("moodle", ("5", "Red"))) == {1: 0, 2: 0}
    assert pair([Person(["5"], "Student 5")], works("moodle", ("5", "Red"))) == {}


def test_only_work_in_the_name_of_a_group_is_shared():
    roster = [Person([str(n)], f"Student {n}", f"Lab {n // 2}") for n in range(4)]
    found = works("canvas", ("0", "lab0"), ("2", "student2"))
    assert pair(roster, found) == {0: 0, 1: 0, 2: 1}


HASH = "0123456789" + "abcdef" * 5


@pytest.mark.parametrize(
    ("rows", "test_ids"),
    [
        (f"One;1;a;one;S\nStudent, Test;9;;{HASH};S", ["9"]),
        ("One;1;;;S\nStudent, Test;9;;;S", ["9"]),
        (f"Test Student;9;;{HASH};S\nOne;1;a;one;S", ["9"]),  # sorted again
        (f"One;1;;one;S\nde prueba, Estudiante;9;;{HASH};S", ["9"]),
        (f"Student, Test;1;;ts1;S\nStudent, Test;9;;{HASH};S", ["9"]),
        ("One;1;a;one;S\nStudent, Test;2;b;;S", []),
        ("One;1;a;one;S\nStudent, Test;2;;ts1;S", []),
        ("One;1;a;one;S\nTwo;2;;;S", []),
        (f"One;1;;{HASH[::-1]};S\nTwo;2;;{HASH};S", []),
        (f"One;1;a;one;S\nTwo;2;b;{HASH};S", []),
    ],
)
def test_canvas_test_student_is_told_from_real_ones(tmp_path, rows, test_ids):
    found = people(tmp_path, f"Student;ID;SIS User ID;SIS Login ID;Section\n{rows}")
    assert [person.ids[0] for person in found if person.is_test] == test_ids


def test_only_canvas_has_a_test_student(tmp_path):
    assert not people(tmp_path, "Student,ID\nTest Student,9")[0].is_test


def test_an_excel_workbook(tmp_path):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes", "for staff"])
    sheet = book.create_sheet()
    for row in (["Class list"], [], ["ID", "Name", "Submitted"], [7.0, "A", datetime(2027, 3, 1)]):
        sheet.append(row)
    sheet.append([4521, "B", datetime(2027, 3, 2, 18, 30)])
    sheet["A4"].number_format, sheet["C4"].number_format = "000", "d/m/yy"
    book.save(content)
    found = [(person.ids, person.submitted) for person in people(tmp_path, content.getvalue())]
    assert found == [(["007"], "2027-03-01"), (["4521"], "2027-03-02 18:30:00")]


@pytest.mark.parametrize(
    ("content", "ids", "name"),
    [
        (
            "Nr;Name;Matrikel;E-Mail\n1;Ann Lee;4521;a@example.org",
            ["a@example.org", "4521"],
            "Ann Lee",
        ),
        ("Nom,Prénom,Compte,Code,DM [Total : 5 Note] |1\nLee,Ann,al,45,", ["al", "45"], "Ann Lee"),
        ("Code,Compte,Nom,Prénom,Fin de ligne\n#45,#al,Lee,Ann,#", ["45", "al"], "Ann Lee"),
        ("name,canvas_user_id,user_id,login_id\nAnn Lee,45,x,al", ["45", "x", "al"], "Ann Lee"),
    ],
)
def test_ids_under_headings_that_are_not_known(tmp_path, content, ids, name):
    assert [(each.ids, each.name) for each in people(tmp_path, content)] == [(ids, name)]


def test_canvas_ids_match_only_canvas_ids():
    roster = [Person(["1", "4521"], lms="canvas")]
    assert pair(roster, works("canvas", ("4521", "someoneelse"))) == {}
    assert pair(roster, works("plain", ("4521", ""))) == {0: 0}


def test_brightspace_ids_before_names_tell_namesakes_apart():
    roster = [Person(["501"], "Ann Lee"), Person(["502"], "Ann Lee"), Person(["71"], "Bo Ek")]
    names = ("71", "502 - Ann Lee"), ("72", "501 Ann Lee"), ("73", "x9 Bo Ek")
    assert pair(roster, works("brightspace", *names)) == {0: 1, 1: 0, 2: 2}


def test_a_group_whose_number_lost_its_zeros():
    assert pair([Person(["a"], group="429")], works("plain", ("0429", ""))) == {0: 0}


def test_github_repositories_go_to_their_handles_or_groups(tmp_path):
    roster = people(
        tmp_path,
        "identifier,github_username,github_id,name,group_name\n"
        "s1,Ann-Lee,1,,\ns2,lee,2,,\ns3,cy,3,,Team A\ns4,di,4,,Team A\nlee,,,,\n",
    )
    found = works("plain", ("hw-6-ann-lee", ""), ("hw-6-lee", ""), ("hw-6-team-a", ""))
    assert pair(roster, found) == {0: 0, 1: 1, 2: 2, 3: 2}
    assert identify(roster[0], found[0])[0] == ["s1", "Ann-Lee", "hw-6-ann-lee"]
    assert identify(roster[2], found[2])[0] == ["s3", "cy"]
