import csv
import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course import load_course

REFERENCE = '''
def double(x):
    """Return twice x."""
    return 2 * x


def square(x):
    """Return x times x."""
    return x * x
'''
CHECKS = """
from grader.checks import Exact

def numbers(rng):
    return [{"x": rng.uniform(3, 9)} for _ in range(3)]

CHECKS = {"double": [Exact("values", numbers)], "square": [Exact("values", numbers)]}
"""
# Without partial credit, so that these tests' marks do not move with the costs of mistakes.
ASSIGNMENT = """format = 1
title = "Homework 1"
partial_credit = false
{}
[exercises]
double = 4
square = 6
"""


class Desk:
    """An instructor's folder: a course of two tiny exercises, and a download in `class`."""

    RIGHT = "def double(x):\n    return x + x\n\ndef square(x):\n    return x ** 2\n"
    HALF = RIGHT.replace("x ** 2", "x ** 3")  # 4 of 10
    COMMAND = [sys.executable, "-c", "from grader.cli import main; main()"]

    def __init__(self, folder):
        self.folder = folder
        self.write("course.toml", 'format = 1\ntitle = "Sums"\n')
        self.write("reference/sums.py", REFERENCE)
        self.write("assignments/hw1/checks.py", CHECKS)
        self.set_policy("")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def set_policy(self, text):
        self.write("assignments/hw1/assignment.toml", ASSIGNMENT.format(text))

    def declare(self, *packages):
        self.write("course.toml", f'format = 1\ntitle = "Sums"\npackages = {list(packages)}\n')

    @staticmethod
    def install(site, name, version, code="", requires=()):
        """Puts a package of one module in a library folder, in place of any other version."""
        for old in site.glob(f"{name}-*.dist-info"):
            shutil.rmtree(old)
        info = site / f"{name}-{version}.dist-info"
        info.mkdir(parents=True)
        fields = [f"Name: {name}", f"Version: {version}"]
        fields += [f"Requires-Dist: {each}" for each in requires]
        (info / "METADATA").write_text("\n".join(fields), encoding="utf-8")
        (info / "RECORD").write_text(f"{name}.py,,\n", encoding="utf-8")
        (site / f"{name}.py").write_text(code, encoding="utf-8")

    def hand_in(self, files):
        for name, content in files.items():
            self.write(f"class/{name}", content)

    def run(self, *arguments, code=0):
        load_course.cache_clear()
        result = CliRunner().invoke(main, arguments)
        assert result.exit_code == code, result.output
        return result.output

    def grade(self, *options, code=0):
        output = self.run(
            "class", "class", "--jobs=1", "--unconfined", "--json", *options, code=code
        )
        return output if code == 2 else json.loads(output.splitlines()[-1])

    def start(self, *options, **settings):
        command = [*self.COMMAND, "class", "class", "--unconfined", *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, encoding="utf-8", **pipes, **settings)

    def table(self, name="marks/gradebook.csv"):
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def feedback(self):
        with zipfile.ZipFile(self.folder / "marks/feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}

    def scores(self, name="marks/gradebook.csv"):
        return {id: row["score"] for id, row in self.table(name).items()}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk(tmp_path)
