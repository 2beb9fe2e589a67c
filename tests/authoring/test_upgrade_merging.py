"""Merging and migrating one file."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring.upgrade.lines import ConflictError
from grader.authoring.upgrade.merging import merge
from grader.authoring.upgrade.migrations import without_only_for


def merged(name, *versions):
    """Each version is written on one line, with | between its lines."""
    files = ((each.replace("|", "\n") + "\n").encode() for each in versions)
    return merge(name, *files).decode().rstrip("\n").replace("\n", "|")


@pytest.mark.parametrize(
    ("name", "base", "own", "new", "result"),
    [
        ("a.md", "a|b|c", "A|b|c", "a|B|c", "A|B|c"),
        ("a.md", "a|b|c", "a|B|c|d", "a|B|c", "a|B|c|d"),
        ("a.md", "a|b|c", "a|c", "a|b|x|c", "a|x|c"),
        ("a.md", "a", "a|mine", "a|new", "a|mine|new"),
        ("a.md", "a", "a|mine|new", "a|new", "a|mine|new"),
        ("a.toml", "[t]|a=1|b=1", "[t]|a=5|b=1", "[t]|a=1|b=2", "[t]|a=5|b=2"),
        (
            "a.py",
            "import os|x=1|y=1",
            "import os|x=os.sep|y=1",
            "x=1|y=2",
            "import os|x=os.sep|y=2",
        ),
    ],
)
def test_edits_in_different_places_are_both_kept(name, base, own, new, result):
    assert merged(name, base, own, new) == result


@pytest.mark.parametrize(
    ("name", "base", "own", "new", "reason"),
    [
        ("a.md", "a|b|c", "x|a|B|c", "a|ß|c", "near line 3"),
        ("a.md", "a|b|c|d", "a|d", "a|b|x|c|d", "near line 2"),
        ("a.py", "x=1", "x=1|y=2", "x=1|y=3", "near line 2"),
        ("a.py", "def f():| a=1| b=1", "def f():| a=2| b=1", "def f():| a=1| b=2", "changed `f`"),
        ("a.py", "x=1|y=1", "x=1|y=x", "z=1|y=1", "would use `x`"),
        ("a.py", "x=1|y=1", "x=(|y=1", "x=1|y=2", "cannot be read"),
        ("a.toml", "a=1|b=1", "c=1|a=1|b=1", "a=1|b=1|c=2", "cannot be read"),
        ("a.toml", "a=1|b=1", "a=1|[t]|b=1", "a=1|b=1|c=1", "meaning of"),
        ("a.png", "\0a|b", "\0A|b", "\0a|B", "not UTF-8"),
    ],
)
def test_edits_that_clash_are_refused(name, base, own, new, reason):
    with pytest.raises(ConflictError, match=reason):
        merged(name, base, own, new)


FATES = st.sampled_from(["keep", "keep", "replace", "delete", "insert"])


@given(st.lists(st.tuples(FATES, FATES), min_size=1, max_size=8))
def test_a_clean_merge_loses_no_added_line_and_brings_back_no_deleted_one(fates):
    base, sides = [f"old{n}" for n in range(len(fates))], (["top"], ["top"])
    for old, pair in zip(base, fates, strict=True):
        for side, (lines, fate) in enumerate(zip(sides, pair, strict=True)):
            new = f"{old}-{side}"
            lines += {"keep": [old], "replace": [new], "delete": [], "insert": [old, new]}[fate]
    try:
        result = merged("a.md", "|".join(["top", *base]), *map("|".join, sides))
    except ConflictError:
        assert all(lines != ["top", *base] for lines in sides)
        return
    own, new = map(set, sides)
    assert sorted(result.split("|")) == sorted((own & new) | ((own | new) - set(base)))


def test_bands_are_merged_by_their_keys():
    versions = [{"a": 1, "b": 1, "c": 1}, {"a": 5, "b": 1, "own": 1}, {"a": 2, "b": 2, "c": 2}]
    result = merged("bands.json", *(json.dumps({"format": 1, "bands": v}) for v in versions))
    assert json.loads(result)["bands"] == {"a": 5, "b": 2, "own": 1}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('Scenario("ε", f, only_for=r"a, \\)")  # why\n', 'Scenario("ε", f)  # why\n'),
        ('Scenario("a", f, only_for=("x"), seconds=2)', 'Scenario("a", f, seconds=2)'),
        ('Scenario(\r\n  "a", f,\r\n  only_for=(\r\n X\r\n),\r\n)', 'Scenario(\r\n  "a", f,\r\n)'),
        ('Scenario("a", f,\n  only_for=X)', 'Scenario("a", f,\n  )'),
        ('checks.Scenario("a", f, 2, None, True, "x")', 'checks.Scenario("a", f, 2, None, True)'),
        (
            "from m import Scenario as S\n[S(a, f, only_for=x), replace(B, only_for=y)]",
            "from m import Scenario as S\n[S(a, f), replace(B)]",
        ),
        ('\ufeffScenario("a", f, only_for="x")', '\ufeffScenario("a", f)'),
    ],
)
def test_only_for_is_dropped_and_all_else_stays(before, after):
    content, scenarios = without_only_for(before.encode())
    assert (content.decode(), bool(scenarios)) == (after, True)


@pytest.mark.parametrize("text", ["mine(only_for=1)  # Scenario(only_for=2)", "Scenario(only_for="])
def test_other_code_is_left_alone(text):
    assert without_only_for(text.encode()) == (text.encode(), [])


def test_a_declared_encoding_is_kept():
    head = "# coding: cp1252\nScenario('é', f".encode("cp1252")
    assert without_only_for(head + b", only_for='x')") == (head + b")", ["'é'"])
