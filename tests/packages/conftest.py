"""A course with one plain assignment and one that needs PyTorch, and a way to run `grade` on it."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

DOUBLE = '''
def double(x):
    """Return twice x."""
    return 2 * x
'''
SLOPE = '''
import torch


def slope(x):
    """Return the derivative of the cube at x."""
    point = torch.tensor(x, dtype=torch.float64, requires_grad=True)
    return torch.autograd.grad(point**3, point, create_graph=True)[0]
'''
CHECKS = """
from grader.checks import Exact

def numbers(rng):
    return [{"x": rng.uniform(3, 9)} for _ in range(3)]

CHECKS = {"NAME": [Exact("values", numbers)]}
"""
# Each process that imports torch leaves a line. A confined child could not, but it imports nothing.
# The hook watches the package's code run, since `import_module` raises no "import" event.
LOGGING = """
import os
import sys
from grader.cli import main

PACKAGE = os.path.join("-packages", "torch", "__init__.py")  # under site- or dist-packages

def note(event, arguments):
    if event == "exec" and getattr(arguments[0], "co_filename", "").endswith(PACKAGE):
        with open("imports.log", "a") as file:
            file.write("torch\\n")

sys.addaudithook(note)
main()
"""


@dataclass
class MixedCourse:
    root: Path
    double = DOUBLE
    slope = SLOPE
    stub = SLOPE.partition("    point")[0] + "    raise NotImplementedError\n"

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def add_assignment(self, folder, name, code, settings="", imports=""):
        self.write(f"reference/{name}s.py", code)
        text = f'format = 1\ntitle = "{folder}"\n{settings}\n[exercises]\n{name} = 2\n'
        self.write(f"assignments/{folder}/assignment.toml", text)
        self.write(f"assignments/{folder}/checks.py", imports + CHECKS.replace("NAME", name))
        self.write(f"assignments/{folder}/lesson.md", "# Lesson\n")
        self.write(f"assignments/{folder}/hints.toml", f'format = 1\n{name} = ["Think."]\n')

    def grade(self, *arguments, python=sys.executable, code=0):
        """Run the command, and return the finished process."""
        (self.root / "imports.log").write_text("", encoding="utf-8")
        command = [python, "-X", "utf8", "-c", LOGGING, *arguments]
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stdout + done.stderr
        return done

    @property
    def torch_imports(self):
        """How many of the last command and its forked workers imported torch."""
        return len((self.root / "imports.log").read_text("utf-8").split())


def write_course(root):
    course = MixedCourse(root)
    course.write("course.toml", 'format = 1\ntitle = "Mixed"\n')
    course.add_assignment("01-plain", "double", DOUBLE)
    course.add_assignment("02-deep", "slope", SLOPE, 'packages = ["torch"]', "import torch\n")
    return course


@pytest.fixture
def mixed(tmp_path):
    return write_course(tmp_path)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The course, with its release in `out`."""
    course = write_course(tmp_path_factory.mktemp("released"))
    course.grade("release", "--out", "out", "--jobs=1")
    return course
