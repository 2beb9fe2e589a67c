"""A kit's marks for groups of checks."""

from grader.course import Course
from grader.course.model import RECORDED
from grader.disk import write_new
from grader.engine import grade_exercise
from grader.kit.recording import record
from grader.submission import Submission

REFERENCE = 'def double(x):\n    """Return twice x."""\n    return 2 * x\n'
WRONG_FOR_LARGE = b"def double(x):\n    return 2 * min(x, 50)\n"
CHECKS = """\
from grader.checks import Exact, group, withheld

def near(name, x):
    return Exact(name, lambda rng: [{"x": x + k} for k in range(4)])

CHECKS = {"double": [
    *group("negative", [near("below 0", -9)]),
    *group("positive", [near("small", 1), near("large", 100)]),
]}
"""
WITHHELD = 'CHECKS["double"].append(withheld(near("secret", 20)))\n'


def kit_of(root, points, more_checks):
    """Return a kit of the exercise, which lacks `more_checks`."""
    texts = {
        "course.toml": 'format = 1\ntitle = "T"\n',
        "reference/work.py": REFERENCE,
        "assignments/01-a/checks.py": CHECKS + more_checks,
        "assignments/01-a/assignment.toml": (
            f'format = 1\ntitle = "A"\n[exercises]\ndouble = {points}\n'
        ),
    }
    files = {name: text.encode() for name, text in texts.items()}
    write_new(root / "course", files)
    files[f"{RECORDED}/double.zip"] = record(Course(root / "course").exercises["double"])
    write_new(root / "kit", files | {"assignments/01-a/checks.py": CHECKS.encode()})
    return Course(root / "kit")


def test_a_withheld_check_takes_nothing_from_a_groups_partial_credit(tmp_path, sandbox):
    kits = [kit_of(tmp_path / "public", 60, ""), kit_of(tmp_path / "withheld", 90, WITHHELD)]
    public, withheld = (
        grade_exercise(
            kit.exercises["double"],
            Submission({"work.py": WRONG_FOR_LARGE}, kit.modules),
            sandbox,
            0,
        )
        for kit in kits
    )
    assert 30 < public.score < public.max_score == 60
    assert (withheld.score, withheld.max_score) == (public.score, 60)
