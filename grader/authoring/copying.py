"""Copies a course, so that an instructor can edit it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..course import Assignment, Course
from ..course.loading import PACKAGE
from ..errors import InputError


def course_files(course: Course, assignments: Sequence[Assignment]) -> dict[str, bytes]:
    """The whole reference comes too, since exercises call each other across assignments."""
    folders = [course.reference.folder, *(assignment.folder for assignment in assignments)]
    files = {}
    for path in [course.root / "course.toml", *(p for f in folders for p in sorted(f.rglob("*")))]:
        relative = path.relative_to(course.root)
        if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in relative.parts):
            files[relative.as_posix()] = path.read_bytes()
    return files


def refuse_installed(folder: Path) -> None:
    if folder.resolve().is_relative_to(PACKAGE.resolve()):
        raise InputError(
            f"{folder} is inside the installed package, where an upgrade would delete your work. "
            "`grade init DIR --course` makes a copy elsewhere."
        )
