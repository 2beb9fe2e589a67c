import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course import load_course
from grader.course.finding import builtin_root
from grader.sandbox.host import Sandbox

SOLUTIONS = Path(__file__).parent.parent / "solutions" / "right" / "book_lists"


@pytest.fixture(scope="session")
def course():
    return load_course(builtin_root())


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as box:
        yield box


@pytest.fixture
def grade():
    return lambda *words: CliRunner().invoke(main, [*map(str, words)])


@pytest.fixture
def workspace(tmp_path, monkeypatch, grade):
    """Made for the first assignment, and the working folder."""
    monkeypatch.chdir(tmp_path)
    assert grade("init", "my work", "--assignment", "1").exit_code == 0
    monkeypatch.chdir(tmp_path / "my work")
    return tmp_path / "my work"


@pytest.fixture
def solve(workspace):
    """Puts right answers in a file of the workspace, with pairs of replacements."""

    def solve(module, *edits):
        text = (SOLUTIONS / f"{module}.py").read_text(encoding="utf-8")
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        path = workspace / "exercises" / f"{module}.py"
        path.write_text(text, encoding="utf-8")
        return path

    return solve


@pytest.fixture
def own_course(tmp_path):
    """An instructor's course of one assignment."""
    root = tmp_path / "Kurs für 2027"
    shutil.copytree(builtin_root() / "reference", root / "reference")
    shutil.copytree(builtin_root() / "assignments/01-returns", root / "assignments/01-own")
    (root / "course.toml").write_text('format = 1\ntitle = "Own course"\n', encoding="utf-8")
    return root
