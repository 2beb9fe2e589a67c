"""Finds the mistakes in a course's own files before a student meets them.

Each raises a CourseError that names the file, and the field or the line.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from ..audit.equivalents import EQUIVALENT_FILES
from ..course import Assignment, Course, Exercise, assignments_of
from ..course.stubs import stub_files
from ..course.vocabulary import VOCABULARY_FILE
from ..errors import CourseError
from ..questions import course_questions
from ..sandbox.host import Sandbox

READ_BY_STUDENTS = ("lesson.md", "hints.toml")
TYPO_LIKENESS = 0.8  # of two file names, by difflib's ratio: a letter or two apart
KNOWN_FILES = (
    "assignment.toml",
    "checks.py",
    "experiments.py",
    "questions.toml",
    *READ_BY_STUDENTS,
)


def proofread(exercises: Sequence[Exercise], sandbox: Sandbox | None = None) -> None:
    """Read every file that bears on the exercises, and grade the reference once."""
    from .dry_run import dry_run

    course = exercises[0].course
    if sandbox is None:
        with Sandbox([course.root]) as sandbox:
            return proofread(exercises, sandbox)
    read_course(course)
    for assignment in assignments_of(exercises):
        read_assignment(assignment)
    for exercise in exercises:
        dry_run(exercise, sandbox)


def missing_texts(exercises: Sequence[Exercise]) -> list[str]:
    """Return a line for each lesson or file of hints that students would go without."""
    paths = [each.folder / name for each in assignments_of(exercises) for name in READ_BY_STUDENTS]
    return [f"{path} is missing, so students get none." for path in paths if not path.exists()]


def ignored_skeletons(exercises: Sequence[Exercise]) -> list[str]:
    """Return a line for each file of exercises/ with code that students will not get."""
    course = exercises[0].course
    stubs, own = stub_files(course), stub_files(course, exercises)
    lines = []
    for path in sorted(course.root.glob("exercises/*.py")):
        is_elsewhere = path.stem in course.reference.modules and path.name not in own
        if not is_elsewhere and (line := _first_extra_line(path, stubs.get(path.name, ""))):
            lines.append(
                f"{path}, line {line}: students will not get this code. Their files are made from "
                f"reference/. To give it, put it in reference/{path.name}, and mark what they "
                "write there with `### BEGIN SOLUTION` and `### END SOLUTION`."
            )
    return lines


def _first_extra_line(path: Path, stub: str) -> int | None:
    """Return where the file first has code or a comment that the stub lacks."""
    known = {line.strip() for line in stub.split("\n")}
    lines = path.read_text("utf-8-sig", "replace").split("\n")
    with suppress(SyntaxError, ValueError):  # the audit compares docstrings by itself
        for node in ast.walk(ast.parse("\n".join(lines))):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                known.update(map(str.strip, lines[node.lineno - 1 : node.end_lineno]))
    return next((n for n, line in enumerate(lines, 1) if line.strip() not in known), None)


def read_course(course: Course) -> None:
    """Read the files that all assignments share."""
    _ = course.readings, course.mistakes, course_questions(course)
    for path in sorted(course.root.glob("assignments/*/checks.py")):
        _require_file(
            path.with_name("assignment.toml"), "To drop the assignment, delete its folder."
        )
    for path in sorted(course.reference.folder.glob("*.toml")):
        if not any(map(path.match, ("readings.toml", VOCABULARY_FILE, EQUIVALENT_FILES))):
            raise CourseError(
                f"{path}: nothing reads this file. Known mistakes go in reference/mistakes/, and "
                "readings in reference/readings.toml."
            )


def read_assignment(assignment: Assignment) -> None:
    """Read an assignment's own files, without grading anything."""
    from ..classroom.gradebook.lateness import read_policy
    from ..plots.catalog import experiments_of
    from ..student.hints import read_hints
    from ..student.lessons import require_figures

    folder = assignment.folder
    present = {path.name for path in folder.iterdir()}
    strangers = {name.lower(): name for name in present - set(KNOWN_FILES) if name[0].isalnum()}
    for name in (name for name in KNOWN_FILES if not (folder / name).exists()):
        for close in get_close_matches(name, strangers, n=1, cutoff=TYPO_LIKENESS):
            if not close.startswith(f"{name}.") or close.endswith(".txt"):  # a backup is no typo
                raise CourseError(f"{folder / strangers[close]}: nothing reads it. Name it {name}.")
    _require_file(folder / "checks.py", "It needs CHECKS, with a list for each exercise.")
    _ = read_hints(assignment), read_policy(assignment)
    if not assignment.missing_packages():  # its Python files may import them
        _ = assignment.checks, experiments_of(assignment)
    require_figures(assignment)


def _require_file(path: Path, advice: str) -> None:
    if not path.is_file():
        raise CourseError(f"{path} is missing. {advice}")
