"""The solutions under test, and the one rule that gives each its seeds."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from grader.course import load_course
from grader.engine import grade_exercise
from grader.seeds import derive
from grader.submission import Submission

FOLDER = Path(__file__).parent
COURSE = load_course(FOLDER.parents[1])


@dataclass(frozen=True)
class Solution:
    """One answer to one exercise: a wrong solution's file, or a right style's folder."""

    exercise: str
    path: Path

    @property
    def name(self):
        return f"{self.exercise}/{self.path.stem}"

    @property
    def label(self):
        """What the writer of a wrong solution says is wrong with it."""
        return ast.get_docstring(ast.parse(self.path.read_bytes()))

    def files(self):
        if self.path.is_file():
            return {"answer.py": self.path.read_bytes()}
        return {path.name: path.read_bytes() for path in sorted(self.path.glob("*.py"))}

    def grade(self, sandbox, attempt=0, files=None):
        """Grade it, or `files` in its place. The seed follows from its name and the attempt."""
        submission = Submission(files or self.files(), COURSE.modules)
        seed = derive(self.name, attempt)
        return grade_exercise(COURSE.exercises[self.exercise], submission, sandbox, seed)


def wrong_solutions():
    return [Solution(path.parent.name, path) for path in sorted(FOLDER.glob("wrong/*/*.py"))]


def right_solutions():
    styles = sorted(path for path in (FOLDER / "right").iterdir() if path.is_dir())
    return [solution for style in styles for solution in answers_in(style)]


def answers_in(folder):
    """Return a folder's answers. The grader is not asked, so one that it overlooks is a failure."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))
    defined = re.findall(r"(?m)^(?:def |class )?(\w+)(?:\(| = |:)", text)
    return [Solution(name, folder) for name in COURSE.exercises if name in defined]
