import os
import re
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course import load_course

GUIDE = (Path(__file__).parents[2] / "docs" / "authors.md").read_text(encoding="utf-8")


class Desk:
    """A folder in which an author edits files and runs commands."""

    def __init__(self, root):
        self.root = root

    def run(self, *arguments, status=0):
        load_course.cache_clear()
        before = Path.cwd()
        os.chdir(self.root)
        try:
            result = CliRunner().invoke(main, list(map(str, arguments)))
        finally:
            os.chdir(before)
        assert result.exit_code == status, result.output
        assert "Traceback" not in result.output
        return result.output

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def course(self):
        load_course.cache_clear()
        return load_course(self.root)


@pytest.fixture(scope="session")
def desk_at():
    return Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture(scope="session")
def guide_files():
    """The files that the guide prints, by their place in a course."""
    return dict(re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)^```", GUIDE, re.M | re.S))


@pytest.fixture(scope="session")
def guide_commands():
    return "".join(re.findall(r"^```sh\n(.*?)^```", GUIDE, re.M | re.S)).splitlines()


@pytest.fixture
def example(desk, guide_files):
    """A course that holds only the guide's example."""
    desk.write("course.toml", 'format = 1\ntitle = "Mine"\n')
    desk.write(
        "assignments/17-boltzmann-q/assignment.toml",
        'format = 1\ntitle = "Boltzmann"\n[exercises]\nboltzmann_q = 5\n',
    )
    for name, text in guide_files.items():
        desk.write(name, text)
    return desk
