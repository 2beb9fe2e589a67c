import csv
import random
from pathlib import Path

import pytest

from grader.classroom.similarity import shingles
from grader.classroom.similarity.shingles import shingles_of
from grader.review.server import create_app
from grader.review.state import Classroom
from tests.solutions.copies import disguised, generated_student, listed, shingles_in, styles
from tests.solutions.corpus import COURSE

LONG_WAY = '''
def double(x):
    """Add it up in <b>halves</b>."""
    parts, total = [x / 2 for _ in range(4)], 0.0
    while len(parts) > 0:
        piece = parts.pop()
        if piece < 0 or piece != piece:
            total = total - abs(piece)
        else:
            total += max(piece, 0) * 1
    return sum([total, 0.0][:1])

def square(x):
    return x * x
'''
DISGUISED = LONG_WAY.replace("parts", "p").replace("total", "t").replace(":\n", ":  # mine\n\n")


@pytest.fixture(scope="module")
def reference():
    return shingles_in(COURSE.reference.files())


@pytest.fixture(scope="module")
def independent():
    return {id: shingles_in(files) for id, files in styles().items()}


def test_independent_solutions_are_not_listed(independent, reference):
    for assignment in COURSE.assignments:
        assert not listed(independent, reference, [each.name for each in assignment.exercises])


def test_disguised_copies_are_listed(independent, reference):
    sources = styles() | {"": COURSE.reference.files()}
    chosen = ("book_lists", "one_file", "")  # plain functions, classes, and the reference
    copies = {f"copy of {id}": shingles_in(disguised(sources[id])) for id in chosen}
    copies["partial"] = independent["dictionaries"] | {"sarsa": independent["functional"]["sarsa"]}
    others = {id: code for id, code in independent.items() if id != "dictionaries"}
    names = [each.name for each in COURSE.select("td-control")]
    expected = [(id, f"copy of {id}") for id in chosen] + [("functional", "partial")]
    assert listed(others | copies, reference, names) == set(map(frozenset, expected))


def test_common_code_is_discounted_and_an_odd_mistake_is_not(reference):
    def student(mistake):
        texts = generated_student(random.Random(0), mistake)
        return {name: shingles_of([text]) for name, text in texts.items()}

    mistakes = dict.fromkeys("abcdefghij", 0) | dict.fromkeys("klmnopqr", 1) | {"y": 2, "z": 2}
    code = {id: student(mistake) for id, mistake in mistakes.items()}
    behaviours = {id: str(mistake or "") for id, mistake in mistakes.items()}
    assert listed(code, reference, ["td0", "q_learning"], behaviours) == {frozenset("yz")}


def test_code_that_does_not_parse_is_still_compared():
    broken, renamed = (text.replace("else:", "else") for text in (LONG_WAY, DISGUISED))
    assert shingles_of([broken]).tolist() == shingles_of([renamed]).tolist() != []


def pairs(desk):
    rows = list(csv.reader(desk.read("marks/similar.csv").splitlines()))
    assert rows[0][:2] == ["student_a", "student_b"]
    return [row[:2] for row in rows[1:]]


def test_grade_class_lists_pairs_and_shows_them_side_by_side(desk, monkeypatch):
    desk.hand_in(
        {"=ana.py": LONG_WAY, "ben.py": DISGUISED, "cy.py": desk.RIGHT, "di.py": desk.RIGHT}
    )
    students = desk.grade()["students"]
    assert pairs(desk) == [["'=ana", "ben"]]
    assert [(each["score"], each["attention"]) for each in students] == [(10, [])] * 4
    browser = create_app(Classroom(Path("marks").resolve()), "token").test_client()
    assert "/similar?id=%3Dana&amp;other=ben" in browser.get("/?token=token").text
    for page in (desk.read("marks/class.html"), browser.get("/similar?id==ana&other=ben").text):
        assert "parts.pop()" in page
        assert "p.pop()" in page
        assert "<b>halves" not in page
    assert browser.get("/similar?id=cy&other=di").status_code == 404
    assert "=ana" not in desk.read("marks/reports/ben.html")

    parsed = []
    monkeypatch.setattr(shingles, "_tokens", lambda text, own: parsed.append(text) or [])
    desk.grade()
    assert parsed == []
    desk.hand_in({"ben.py": desk.HALF})
    desk.grade()
    assert pairs(desk) == []
    assert not any("parts" in text for text in parsed)


def test_a_group_is_no_pair_and_the_reference_is_named(desk):
    desk.write("roster.csv", "student_id,name,group\n1,Ana,Red\n2,Ben,Red\n3,Cy,Blue\n4,Di,Blue\n")
    desk.hand_in({"Red.py": desk.RIGHT, "3/a.py": LONG_WAY, "4/a.py": LONG_WAY})
    desk.grade("--roster", "roster.csv")
    assert pairs(desk) == []
    desk.write("marks/.shingles.npz", "damaged")
    desk.hand_in({"Red.py": DISGUISED})
    desk.grade()
    assert pairs(desk) == [["1", "3"]]
    desk.write(
        "reference/sums.py", LONG_WAY.replace("    return x * x", '    "Square."\n    return x * x')
    )
    desk.grade()
    assert pairs(desk) == [["1", "(reference)"], ["3", "(reference)"]]
    assert "The reference" in desk.read("marks/class.html")


def test_a_short_reference_is_named_only_if_it_is_kept_word_for_word(desk):
    short = (
        'def double(x):\n    "Twice."\n    total = 0\n    for part in [x / 2] * 4:\n'
        "        total += min(part, x) + max(0, part - x) * abs(part - total)\n"
        "    return round(total * 1000, 9) / 1000\n"
        'def square(x):\n    "Squared."\n    return x * x\n'
    )
    desk.write("reference/sums.py", short)
    desk.hand_in(
        {"ana.py": short.replace("= 0", "=0  # none"), "ben.py": short.replace("part", "p")}
    )
    desk.grade()
    assert pairs(desk) == [["ana", "(reference)"]]
