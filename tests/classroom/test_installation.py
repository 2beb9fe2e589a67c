"""Stored marks follow what is installed and what the course declares."""

import platform
import tempfile
from pathlib import Path

import pytest

from grader import engine
from grader.classroom.grading.installation import describe_changes, find_installation

NEEDS_EXTRA = "def double(x):\n    import extra\n    return extra.TWO * x\n"


@pytest.fixture
def site(monkeypatch):
    """An empty library folder on the path, outside the course."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (site := Path(folder, "site-packages")).mkdir()
        monkeypatch.syspath_prepend(site)
        yield site


def causes(output):
    return [(move["before"], move["after"], move["cause"]) for move in output["moved"]]


def test_installing_and_upgrading_a_package_regrade_and_are_named(desk, site):
    desk.hand_in({"s1.py": NEEDS_EXTRA})
    desk.grade()
    assert desk.grade()["graded_now"] == 0
    desk.install(site, "extra", "1.0", "TWO = 2")
    assert causes(desk.grade()) == [(0, 4, "extra 1.0 installed")]
    desk.install(site, "extra", "2.0", "TWO = 2.5")
    desk.declare("extra")
    assert causes(desk.grade()) == [(4, 0, "the course's packages changed; extra 1.0 to 2.0")]


def test_a_module_with_no_metadata_regrades(desk, site):
    desk.hand_in({"s1.py": NEEDS_EXTRA})
    desk.grade()
    (site / "extra.py").write_text("TWO = 2", encoding="utf-8")
    assert causes(desk.grade()) == [(0, 4, "installed packages changed")]


@pytest.mark.parametrize(
    ("square", "regraded"),
    [("return x * x", ["double"]), ("import part; return x * x", ["double", "square"])],
    ids=["it imports nothing", "it imports what it may not"],
)
def test_an_assignments_package_regrades_only_its_users(desk, site, square, regraded, monkeypatch):
    desk.write("assignments/hw2/checks.py", desk.read("assignments/hw1/checks.py"))
    settings = desk.read("assignments/hw1/assignment.toml")
    desk.write("assignments/hw1/assignment.toml", settings.replace("double = 4", ""))
    own = settings.replace("square = 6", "").replace("title", 'packages = ["extra"]\ntitle')
    desk.write("assignments/hw2/assignment.toml", own)
    desk.hand_in({"s1.py": f"{NEEDS_EXTRA}def square(x):\n    {square}\n"})
    desk.install(site, "part", "1.0")
    assert "-m pip install" in desk.run("class", "class", "--jobs=1", "--unconfined", code=3)
    graded, grade = [], engine.grade_exercise
    monkeypatch.setattr(
        engine, "grade_exercise", lambda each, *rest: graded.append(each.name) or grade(each, *rest)
    )

    def regraded_now():
        graded.clear()
        desk.grade()
        return sorted(graded)

    for version in ("1.0", "2.0"):
        desk.install(site, "extra", version, "TWO = 2", ["part", "other; extra == 'more'"])
        desk.install(site, "part", version)
        assert regraded_now() == regraded
        assert desk.scores() == {"s1": "10"}
        assert regraded_now() == []
    desk.install(site, "other", "1.0")
    assert regraded_now() == ["double", "square"]


def test_another_python_or_declaration_regrades(desk, monkeypatch):
    desk.hand_in({"s1.py": desk.RIGHT})
    desk.grade()
    monkeypatch.setattr(platform, "python_version", lambda: "3.99.0")
    assert [desk.grade()["graded_now"] for _ in range(2)] == [1, 0]
    desk.declare("click")
    assert [desk.grade()["graded_now"] for _ in range(2)] == [1, 0]


def test_a_missing_package_stops_the_class_before_any_grading(desk, site):
    desk.hand_in({"s1.py": desk.RIGHT})
    desk.install(site, "extra", "1.0")
    desk.declare("extra>=2", "click", "absent")
    assert 'pip install "extra>=2" "absent"' in desk.grade(code=2)
    assert not (desk.folder / "marks" / "gradebook.csv").exists()


def test_versions_are_read_from_each_kind_of_metadata(site):
    (site / "Some_Name.x-1.0+cpu.dist-info").mkdir()
    (site / "older-2.1-py3.10.egg-info").mkdir()
    (site / "bare.egg-info").write_text("Name: bare\nVersion: 3\n", encoding="utf-8")
    versions = find_installation().versions
    assert [versions[name] for name in ("some-name-x", "older", "bare")] == ["1.0+cpu", "2.1", "3"]


def test_the_likeliest_changes_are_named_first():
    before, after = {"Python": "3.10", "a": "1", "z": "1"}, {"Python": "3.11", "b": "1", "z": "2"}
    expected = "Python 3.10 to 3.11, z 1 to 2, a removed, and 1 more"
    assert describe_changes(before, after, first=["z"]) == expected
