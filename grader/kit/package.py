"""The grader's own files that a release ships."""

from __future__ import annotations

from ..course.discovery import PACKAGE
from ..disk import visible_files

# Student code can read the grader's files on some machines, so neither wheel has a solver.
SOLVERS = ("environments/solving.py", "audit")
# The same goes for the course, and for the example that a new assignment starts from.
ALWAYS_LEFT_OUT = (*SOLVERS, "builtin", "authoring", "classroom", "review", "kit")
INSTRUCTORS_COMMANDS = ("audit", "authoring", "classroom", "release", "review")
# Only those commands import these.
INSTRUCTORS_PACKAGES = ("babel", "flask", "openpyxl", "waitress")
LEFT_OUT = (*ALWAYS_LEFT_OUT, *(f"cli/{module}.py" for module in INSTRUCTORS_COMMANDS))


def package_files(*also: str) -> dict[str, bytes]:
    """Return the files by their names in a wheel. `also` are taken although usually left out."""
    files = {}
    for path in visible_files(PACKAGE):
        relative = path.relative_to(PACKAGE)
        left_out = any(relative.is_relative_to(part) for part in LEFT_OUT)
        if relative.as_posix() in also or not (left_out or path.suffix == ".pyc"):
            files[f"grader/{relative.as_posix()}"] = path.read_bytes()
    return files
