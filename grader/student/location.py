"""Finds the workspace that a command runs in, and keeps the record that `grade init` leaves."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from ..course import Course, Exercise
from ..course.discovery import WORKSPACE_RECORD, builtin_root
from ..course.settings import FORMAT, read_settings, require
from ..disk import write_whole
from ..errors import InputError

OWN_FOLDERS = ("exercises", "lessons", "notebooks")


def workspace_root(start: Path | None = None) -> Path:
    """Return the workspace around a folder, by default the working one, or else that folder."""
    here = start or Path.cwd()
    if (here / "exercises").is_dir():
        return here
    if here.name in OWN_FOLDERS and (here.parent / "exercises").is_dir():
        return here.parent
    return next((up for up in here.parents if (up / WORKSPACE_RECORD).is_file()), here)


def exercises_folder(advice: str = "`grade init DIR` makes a workspace.") -> Path:
    """Return the workspace's exercises/, or raise an error that ends with the advice."""
    folder = workspace_root() / "exercises"
    if not folder.is_dir():
        raise InputError(f"There is no exercises folder here. {advice}")
    return folder


def exercises_in(root: Path, course: Course) -> list[Exercise]:
    """Return the workspace's exercises: all, unless it was made for some assignments only."""
    names = _recorded_assignments(root) or ()
    return [e for e in course.select() if e.assignment.name in names] or course.select()


def write_record(root: Path, course: Course, assignments: Sequence[str] | None) -> None:
    """Note the workspace's course, and add the assignments to it. None stands for all."""
    path = root / WORKSPACE_RECORD
    before = _recorded_assignments(root) if path.exists() else []
    fields: dict[str, object] = {"format": FORMAT}
    if course.root != builtin_root().resolve() and not root.resolve().is_relative_to(course.root):
        fields["course"] = str(course.root)
    if assignments is not None and before is not None:
        fields["assignments"] = sorted({*before, *assignments})
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items()]
    write_whole(path, "".join(lines).encode())


def _recorded_assignments(root: Path) -> list[str] | None:
    path = root / WORKSPACE_RECORD
    settings = read_settings(path) if path.is_file() else {}
    return require(settings, "assignments", list, path) if "assignments" in settings else None
