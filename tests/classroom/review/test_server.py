"""Marking through the server, without a browser."""

import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.classroom.gradebook.attention import reasons_to_look
from grader.classroom.gradebook.book import open_gradebook
from grader.classroom.gradebook.enrolment import load_students
from grader.classroom.gradebook.rubrics import item_key
from grader.classroom.gradebook.stored_files import FOLDER, store_files
from grader.kit.archives import own_requirements
from grader.kit.package import package_files

SQUARE, BIAS = "/student?id={}&part=square".format, "/student?id={}&part=bias".format
NAMES, EXAMPLE = item_key("Names the bias"), item_key("Gives an example")


def students(course):
    with open_gradebook(course.folder / "marks") as book:
        return {student.id: student for student in load_students(book)}


def scores(course, part):
    marks = {id: student.score_of(part) for id, student in students(course).items()}
    return {id: mark for id, mark in marks.items() if mark is not None}


def test_every_link_opens_and_no_students_text_becomes_markup(markers):
    waiting, opened = {"/"}, set()
    while waiting:
        opened.add(address := waiting.pop())
        if address.startswith(("/file", "/attachment")):
            assert markers[0].client.get(address).status_code == 200
            continue
        page = markers[0].read(address)
        links = {link.replace("&amp;", "&") for link in re.findall(r'href="(/[^"#]*)', page)}
        waiting |= links - opened
        assert (page.count("<script"), "<img src=x" in page) == (1, False)
    kinds = {address.partition("?")[0] for address in opened}
    assert kinds >= {"/student", "/next", "/group", "/rubric", "/file", "/attachment", "/import"}


def test_nothing_is_shown_without_the_token_or_under_another_name(app):
    for address in ("/", "/?token=wrong", "/?token=é", SQUARE("s2"), "/file?id=s2&name=s2.py"):
        reply = app.test_client().get(address)
        assert (reply.status_code, "Homework" in reply.text) == (403, False)
    reply = app.test_client().get("/?token=secret", headers={"Host": "elsewhere.invalid"})
    assert (reply.status_code, "Homework" in reply.text) == (400, False)


def test_no_other_site_can_make_a_change(course, markers):
    ours, theirs = markers
    form = ours.form(SQUARE("s2")) | {"score": "6"}
    for key in ("", theirs.form("/")["key"]):
        ours.send(SQUARE("s2"), form, 403, key=key)
    for origin in ("http://localhost:81", "null"):
        reply = ours.client.post(SQUARE("s2"), data=form, headers={"Origin": origin})
        assert reply.status_code == 403
    assert not students(course)["s2"].history
    reply = ours.client.post(SQUARE("s2"), data=form | {"then": "//elsewhere.invalid"})
    assert reply.location == SQUARE("s2")


def test_files_are_served_by_their_content_and_inert(course, markers):
    marks, digest = course.folder / "marks", students(course)["s1"].digest
    (marks / FOLDER / f"{digest}.zip").unlink()
    assert "not stored yet" in markers[0].read(SQUARE("s1"))
    page, drawing = b"<html><script>1</script>", b"<svg onload='1'></svg>"
    store_files(marks, digest, {"page.png": page, "drawing.svg": drawing})
    page, drawing = (
        markers[0].client.get(f"/file?id=s1&name={name}") for name in ("page.png", "drawing.svg")
    )
    assert page.headers["Content-Disposition"].startswith("attachment")
    assert (page.mimetype, drawing.mimetype) == ("application/octet-stream", "image/svg+xml")
    assert drawing.headers["Content-Security-Policy"].startswith("sandbox;")
    assert markers[0].client.get("/file?id=s1&name=../gradebook.sqlite").status_code == 404


def test_unmarked_work_has_no_score_until_a_person_gives_one(course, markers):
    assert (students(course)["s1"].score, students(course)["s1"].status) == (None, "unmarked")
    assert "No answer was found" in markers[0].read(BIAS("s1"))
    markers[0].save(BIAS("s1"), comment="Only a comment")
    course.run("export")
    assert course.scores("marks/final.csv")["s1"] == ""
    markers[0].save(BIAS("s1"), score="0")
    assert not (course.folder / "marks/final.csv").exists()
    assert (students(course)["s1"].score, students(course)["s1"].status) == (10, "manual")


def test_lateness_shows_before_marking_and_the_report_has_the_uploaded_mark(course, markers):
    course.set_policy("due = 2027-03-01T23:59:00\n[late]\npercent_per_day = 10")
    course.grade()
    markers[0].save("/student?id=s1", submitted="2027-03-03 10:00")
    assert "2 days late" in markers[0].read(BIAS("s1"))
    markers[0].save(BIAS("s1"), score="3")
    course.run("export")
    assert course.scores("marks/final.csv")["s1"] == "10.4"
    report = course.read("marks/reports/s1.html")
    assert '"total">10.4 / 13<' in report and "13 earned − 2.6 late penalty" in report
    markers[0].save("/student?id=s1", excused="yes")
    course.run("export")
    assert '"total">Excused<' in course.read("marks/reports/s1.html")


def test_an_items_points_change_for_everyone(course, markers):
    one, other = markers
    one.save(BIAS("s1"), items=[NAMES, EXAMPLE])
    one.save(BIAS("s2"), items=[NAMES], new_text="Confuses it with variance", new_points="-0,5")
    course.run("override", "s3", "--only=bias", "--item=1", "--item=confuses it with variance")
    assert scores(course, "bias") == {"s1": 3, "s2": 1.5, "s3": 1.5}
    edit = {"item": NAMES, "text": "Names the bias"}
    stale = other.form("/rubric?part=bias")
    del stale["text"]
    one.save("/rubric?part=bias", **edit, points="1.5")
    assert scores(course, "bias") == {"s1": 2.5, "s2": 1, "s3": 1}
    assert "by A" in other.send("/rubric?part=bias", stale, 409, **edit, points="1")
    assert "3 students" in one.save("/rubric?part=bias", 400, **edit, remove="yes")
    one.save("/rubric?part=bias", **edit, points="30")
    assert set(scores(course, "bias").values()) == {3}


def test_an_exercises_items_adjust_the_mark_of_the_checks(course, markers):
    markers[0].save("/student?id=s1&part=double", new_text="Hard to read", new_points="-1")
    assert scores(course, "double")["s1"] == 3
    assert "Hard to read (-1)" in students(course)["s1"].remarks[0]


def test_a_marker_is_told_of_an_unseen_change_before_overruling_it(course, markers):
    one, other = markers
    stale = other.form(SQUARE("s2"))
    one.save(SQUARE("s2"), score="2", comment="First")
    told = other.send(SQUARE("s2"), stale, 409, score="3")
    assert "square score: 2 (by A" in told
    assert scores(course, "square")["s2"] == 2
    other.send(SQUARE("s2"), other.fields(told))
    marked = students(course)["s2"]
    assert (marked.score_of("square"), marked.comment("square")) == (3, "First")
    assert [change.author for change in marked.history] == ["A", "A", "B"]


def test_changes_to_different_fields_both_stand(course, markers):
    one, other = markers
    stale = other.form(SQUARE("s2"))
    one.save(SQUARE("s2"), score="2")
    other.send(SQUARE("s2"), stale, comment="Second")
    assert students(course)["s2"].remarks == ["square: Marked by hand: 2 of 6. Second"]


def test_of_four_marks_sent_at_once_one_stands_and_three_are_told(app, markers):
    four = [type(markers[0])(app, name) for name in "ABCD"]
    forms = [each.form(SQUARE("s2")) | {"score": n} for n, each in enumerate(four)]
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(
            lambda each, form: each.client.post(SQUARE("s2"), data=form), four, forms
        )
    assert sorted(reply.status_code for reply in replies) == [303, 409, 409, 409]


def test_a_resubmission_is_not_marked_unseen_and_its_old_mark_can_be_confirmed(course, markers):
    marker = markers[0]
    marker.save(SQUARE("s3"), score="1")
    stale = marker.form(SQUARE("s2"))
    course.hand_in({"s2.py": course.HALF, "s3/s3.py": course.HALF})
    course.grade()
    assert "handed in other files" in marker.send(SQUARE("s2"), stale, 409, score="1")
    assert reasons_to_look(students(course)["s3"])
    marker.save(SQUARE("s3"), confirm="on")
    assert not reasons_to_look(students(course)["s3"])


@pytest.mark.parametrize("score", ["7", "-1", "nan", "two"])
def test_a_bad_mark_saves_nothing_and_keeps_what_was_typed(course, markers, score):
    assert "A long comment" in markers[0].save(
        SQUARE("s2"), 400, score=score, comment="A long comment"
    )
    assert not students(course)["s2"].history


def test_a_team_is_marked_once_but_not_over_a_members_own_mark(course, markers):
    marker = markers[0]
    marker.save(BIAS("s5"), score="2")
    assert scores(course, "bias") == {"s5": 2, "s6": 2}
    marker.save(BIAS("s6"), score="1", team=[])
    told = marker.save(BIAS("s5"), 409, score="3")
    marker.send(BIAS("s5"), marker.fields(told))
    assert scores(course, "bias") == {"s5": 3, "s6": 3}


def test_a_group_is_marked_once_and_keeps_marks_already_given(course, markers):
    marker = markers[0]
    marker.save(SQUARE("s3"), score="1")
    group = re.search(r'href="(/group[^"]*)', marker.read("/"))[1].replace("&amp;", "&")
    marker.save(group, score="2.5", comment="Numbers have no such method")
    assert scores(course, "square") == {"s1": 6, "s2": 2.5, "s3": 1, "s5": 2.5, "s6": 2.5}


def test_markers_are_given_different_work_to_mark(markers):
    pages = [marker.read("/next?part=bias&among=unmarked") for marker in markers]
    assert [re.search("<h1>(.*)</h1>", page)[1] for page in pages] == ["One (s1)", "Two (s2)"]
    assert "A has this open" in markers[1].read(BIAS("s1"))


def test_a_sheet_is_previewed_and_then_imported(course, markers):
    one, other = markers
    sheet = io.BytesIO(b"student_id,bias\ns1,2\ns2,1"), "marks.csv"
    preview = one.save("/import", 200, sheet=sheet)
    assert ("2 changes for 2 students" in preview, scores(course, "bias")) == (True, {})
    other.save(BIAS("s2"), score="3")
    again = one.send("/import", one.fields(preview), 200)
    assert "It overrules" in again
    one.send("/import", one.fields(again))
    assert scores(course, "bias") == {"s1": 2, "s2": 1}


def test_kits_and_other_commands_do_without_the_web_framework():
    assert not [name for name in package_files() if "review" in name]
    assert not [each for each in own_requirements() if "flask" in each]
    code = (
        "import sys, grader.cli.review, grader.classroom.gradebook.importing; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "click" in loaded and not {"flask", "werkzeug", "waitress"} & {*loaded}
