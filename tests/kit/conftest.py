import contextlib
import os
import re
import shutil
import zipfile

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course import load_course
from grader.course.discovery import builtin_root
from grader.sandbox.host import Sandbox

# A few of the known mistakes keep the release quick.
KEPT = (
    "q-learning-for-sarsa",
    "explores-non-greedy-only",
    "seed-inside-function",
    "same-reset-seed",
)


@contextlib.contextmanager
def inside(folder):
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def copy_course(root):
    source = load_course(builtin_root())
    shutil.copy(source.root / "course.toml", root)
    shutil.copytree(source.root / "assignments", root / "assignments")
    ignored = shutil.ignore_patterns("mistakes", "__pycache__")
    shutil.copytree(source.root / "reference", root / "reference", ignore=ignored)
    (root / "reference" / "mistakes").mkdir()
    for path in (source.root / "reference" / "mistakes").iterdir():
        text = path.read_text(encoding="utf-8")
        for name, mistake in source.mistakes.items():
            if mistake.path == path and name not in KEPT and mistake.shows_in != "conduct":
                # Its table and its forms, up to the next mistake's table.
                text = re.sub(rf"(?ms)^\[{name}\]$.*?(?=^\[[\w-]+\]$|\Z)", "", text)
        (root / "reference" / "mistakes" / path.name).write_text(text, encoding="utf-8")
    return root


def run_release(root, out, *assignments):
    chosen = [word for name in assignments for word in ("--assignment", name)]
    load_course.cache_clear()
    with inside(root):
        return CliRunner().invoke(main, ["release", "--out", str(out), "--jobs", "1", *chosen])


@pytest.fixture
def release():
    return run_release


@pytest.fixture
def own_course(tmp_path):
    (tmp_path / "course").mkdir()
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """It declares a package, which only the tests of Gradescope install."""
    root = copy_course(tmp_path_factory.mktemp("course"))
    with (root / "course.toml").open("a", encoding="utf-8") as file:
        file.write('packages = [{ requirement = "tiny-steps>=1", imports = ["tinysteps"] }]\n')
    return load_course(root)


@pytest.fixture(scope="session")
def released(course, tmp_path_factory):
    out = tmp_path_factory.mktemp("release")
    result = run_release(course.root, out, "returns", "td-control")
    assert result.exit_code == 0, result.output
    return out


@pytest.fixture(scope="session")
def unpacked(released, tmp_path_factory):
    """The kit's wheel, laid out as pip would install it."""
    folder = tmp_path_factory.mktemp("site")
    [wheel] = released.glob("student/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def kit(unpacked):
    return load_course(unpacked / "grader" / "builtin")


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as box:
        yield box
