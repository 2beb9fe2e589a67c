"""Cutting withheld checks from the text of a checks.py."""

from pathlib import Path

import pytest

from grader.checks import Exact, withheld
from grader.checks.validation import validate
from grader.errors import CourseError
from grader.kit.withholding import refuse_traces, without_withheld

PATH = Path("checks.py")


def cases(rng):
    yield {"x": 1}


@pytest.mark.parametrize(
    "source",
    [
        "CHECKS = {'f': [shown, withheld(Exact(SECRET))]}",
        "CHECKS = {'f': [shown, *checks.withheld(recipe(SECRET))]}",
        "secret = withheld(Exact(SECRET))\nsecret.weight = 2\nCHECKS = {'f': [shown, secret]}",
        "secret = Exact(SECRET)\nassert secret\nCHECKS = {'f': [shown, withheld(secret)]}",
        "CHECKS = {'f': [shown, *group('secret', [withheld(Exact(SECRET))], weight=2)]}",
        "CHECKS = {'f': [shown]}\nCHECKS['f'].append(withheld(Exact(SECRET)))",
        "class Secret:\n    size = SECRET\nCHECKS = {'f': [withheld(recipe(Secret)), shown]}",
        "for n in (1, 2):\n    SECRET.append(n)\nCHECKS = {'f': [shown, withheld(Exact(SECRET))]}",
    ],
)
def test_all_that_only_a_withheld_check_uses_is_cut(source):
    cut = without_withheld(f'"""Secret."""\nSECRET = [3]  # secret\nshown = 1\n{source}', PATH)
    assert cut.source == "shown = 1\n\nCHECKS = {'f': [shown]}\n"


def test_an_argument_of_a_recipe_can_be_withheld():
    source = "CHECKS = {'f': recipe(env, withheld(Converges(secret)), acts=1) + withheld(more())}"
    assert without_withheld(source, PATH).source == "CHECKS = {'f': recipe(env, acts=1) + []}\n"


@pytest.mark.parametrize(
    "source", ["def make():\n    return withheld(x)", "\nCHECKS = [withheld(c) for c in SECRET]"]
)
def test_what_cannot_be_cut_is_refused(source):
    with pytest.raises(CourseError, match="checks.py, line 2: in a function, loop"):
        without_withheld(source, PATH)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (
            "from other import a, b\nCHECKS = [a, withheld(b)]",
            "other.py goes into the kit, and has b",
        ),
        ("import other\nCHECKS = [other.a, withheld(other.b)]", "and has b"),
        ("a, b = Exact('a'), Exact('hidden')\nCHECKS = [a, withheld(b)]", "would stay in the kit"),
    ],
)
def test_a_withheld_check_cannot_share_a_statement_or_file_with_another(source, complaint):
    cut = without_withheld(source, PATH)
    files = {"checks.py": cut.source.encode(), "other.py": b""}
    with pytest.raises(CourseError, match=complaint):
        refuse_traces([withheld(Exact("hidden", cases))], cut, files, Path())


def test_a_check_in_the_kit_cannot_need_a_withheld_one():
    with pytest.raises(CourseError, match="b: needs 'a', so withhold it too"):
        validate([withheld(Exact("a", cases)), Exact("b", cases, needs=["a"])], "checks.py")
