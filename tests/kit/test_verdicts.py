import json
import shutil
import zipfile
from pathlib import Path

import pytest

from grader.course import Course
from grader.engine import grade_exercise, grade_submission
from grader.errors import CourseError
from grader.kit.archives import zipped
from grader.recorded.record import Record, sealed
from grader.submission import Submission, read_files

RIGHT = Path(__file__).parent.parent / "solutions" / "right"


def graded(course, name, source, sandbox):
    submission = Submission({"work.py": source.encode()}, course.modules)
    # A kit has no right helpers to serve, so the marking is compared without them.
    return grade_exercise(course.exercises[name], submission, sandbox, 1, serve_helpers=False)


def summary(result):
    return [(check.name, check.status, check.mistake) for check in result.checks]


# Between them: spare resets, float32, and other tie-breaks than the reference's.
@pytest.mark.parametrize("style", ["functional", "vectorised32"])
def test_right_code_gets_full_marks_and_is_told_what_the_marking_adds(kit, sandbox, style):
    submission = Submission(read_files([RIGHT / style]), kit.modules)
    result = grade_submission(kit.select(), submission, sandbox, seed=1)
    assert result.passed
    assert '"action choice"' in result.notes[-1]


def test_a_spare_reset_and_another_reading_are_right(course, kit, sandbox):
    [reading] = course.readings["draws-before-update"].edits_for("q_learning")
    spare = ("state, _ = env.reset()", "env.reset(); state, _ = env.reset()")
    source = course.reference.source("q_learning", [*reading, spare])
    assert graded(kit, "q_learning", source, sandbox).status == "passed"


@pytest.mark.parametrize(
    "mistake",
    [
        "q-learning-for-sarsa",
        "explores-non-greedy-only",
        "seed-inside-function",
        "same-reset-seed",
        "step-cap",
    ],
)
def test_a_known_mistake_gets_the_full_graders_verdict(course, kit, sandbox, mistake):
    source = course.reference.source("sarsa", course.mistakes[mistake].edits_for("sarsa")[0])
    result = graded(kit, "sarsa", source, sandbox)
    marked = graded(course, "sarsa", source, sandbox)
    assert summary(result) == summary(marked)
    # A kit's runs are too short to prove a fixed seed, so there that name moves no point.
    assert (result.score == marked.score) == (mistake != "seed-inside-function")
    assert "estimate" in result.why
    [named] = [check for check in result.checks if check.mistake]
    assert named.message.startswith(course.explanation(mistake))


def test_it_names_separate_mistakes_and_gives_nothing_for_no_learning(course, kit, sandbox):
    names = ["q-learning-for-sarsa", "step-cap"]
    edits = [edit for name in names for edit in course.mistakes[name].edits_for("sarsa")[0]]
    source = course.reference.source("sarsa", edits)
    assert graded(kit, "sarsa", source, sandbox).mistakes == names
    zeros = course.reference.source("sarsa", [("return Q", "return Q * 0")])
    assert graded(kit, "sarsa", zeros, sandbox).score == 0


def test_an_action_off_the_recorded_tree_fails_the_action_choice_alone(course, kit, sandbox):
    worst = ("highest = max(values)", "highest = min(values)")
    result = graded(kit, "sarsa", course.reference.source("sarsa", [worst]), sandbox)
    checks = {check.name: check for check in result.checks}
    assert checks["update rule"].status == "passed"
    assert "no chance at all" in checks["action choice"].message


@pytest.fixture
def spoiled(kit, course, tmp_path, sandbox):
    """Grades the reference with a copy of the kit that `spoil(root)` has changed."""

    def grade(spoil):
        spoil(root := shutil.copytree(kit.root, tmp_path / "kit"))
        name = "discounted_returns"
        return graded(Course(root), name, course.reference.source(name), sandbox)

    return grade


def test_cases_that_no_longer_match_are_the_graders_error(spoiled):
    def change_cases(root):
        path = root / "assignments" / "01-returns" / "checks.py"
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("random_values(rng,", "2 * random_values(rng,"), "utf-8")

    result = spoiled(change_cases)
    assert result.status == "error"
    assert "do not match" in result.checks[0].message


def test_answers_of_the_first_format_still_open(spoiled):
    """It differs only in that every part of a result was an array, as it is here."""

    def relabel(root):
        path = root / "recorded-answers" / "discounted_returns.zip"
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        index = json.dumps(json.loads(files["index.json"]) | {"format": 1}).encode()
        path.write_bytes(sealed(path.stem, zipped(files | {"index.json": index})))

    assert spoiled(relabel).status == "passed"


@pytest.mark.parametrize("damage", ["newer", "cut short", "missing", "edited", "another's"])
def test_answers_that_cannot_be_read_are_the_graders_error(spoiled, damage):
    def spoil(root):
        path = root / "recorded-answers" / "discounted_returns.zip"
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        damaged = {
            "newer": sealed(path.stem, zipped(files | {"index.json": b'{"format": 99}'})),
            "cut short": path.read_bytes()[:100],
            "edited": zipped(files | {"right+0.json": files["right+0.json"].replace(b"1", b"2")}),
            "another's": path.with_stem("n_step_return").read_bytes(),
        }
        path.unlink()
        if damage in damaged:
            path.write_bytes(damaged[damage])

    result = spoiled(spoil)
    assert result.status == "error"
    assert "Install the kit again" in result.checks[0].message


def test_damage_anywhere_in_the_answers_shows_when_they_are_opened(kit, tmp_path):
    path = tmp_path / "incremental_mean.zip"
    content = (kit.root / "recorded-answers" / path.name).read_bytes()
    for place in range(len(content)):
        path.write_bytes(content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :])
        with pytest.raises(CourseError, match="damaged"):
            Record(path)
