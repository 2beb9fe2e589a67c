"""Finds the course that a command is about: the instructor's own, or the built-in one."""

from __future__ import annotations

import logging
import os
from functools import cache
from pathlib import Path

from ..errors import CourseError, InputError
from .model import RECORDED, Course, load_course
from .overlay import OVERLAY_FILE
from .settings import read_settings, require

PACKAGE = Path(__file__).parent.parent
WORKSPACE_RECORD = Path(".grade", "workspace.toml")


def builtin_root() -> Path:
    """Return the built-in course: inside the package in a wheel, and beside it in a checkout."""
    return PACKAGE / "builtin" if (PACKAGE / "builtin").is_dir() else PACKAGE.parent


def find_root(start: Path | None = None) -> Path:
    """Return the folder of the course that `find_course` loads."""
    here = start or Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "course.toml").is_file():
            return folder
        path = folder / WORKSPACE_RECORD
        if path.is_file() and "course" in (record := read_settings(path)):
            root = folder / require(record, "course", str, path)
            if not (root / "course.toml").is_file():
                raise CourseError(f"{path}: course: {root} holds no course. Give its new place.")
            return root
    return builtin_root()


def find_overlay(start: Path | None = None) -> Path | None:
    """Return the nearest grade.toml in or above the folder."""
    here = start or Path.cwd()
    paths = (folder / OVERLAY_FILE for folder in (here, *here.parents))
    return next(filter(Path.is_file, paths), None)


def find_course(start: Path | None = None) -> Course:
    """Load the course in or above the folder, or that its workspace names, or the built-in one."""
    return open_course(find_root(start), find_overlay(start))


def open_course(root: Path, overlay: Path | None) -> Course:
    """Load a course, and say if a grade.toml is in force. A kit heeds only the one built in."""
    if (root / RECORDED).is_dir():
        return load_course(root, None)
    course = load_course(root, overlay)
    _announce_overlay(course)
    return course


@cache  # so that it is said once
def _announce_overlay(course: Course) -> None:
    if course.overlay.path:
        logging.getLogger(__name__).warning("Using the settings in %s.", course.overlay.path)


def refuse_handed_in_settings(course: Course, handed_in: Path) -> None:
    """Raise if the course or its grade.toml was found among the files that are to be marked."""
    for path in filter(None, (course.settings_file, course.overlay.path)):
        # The folder is resolved, and not the file, which could be a link out of it.
        if path.parent.resolve().is_relative_to(handed_in.resolve()) and not course.is_kit:
            raise InputError(
                f"{path} is among the handed-in files, so a student may have written it. Run this "
                f"from outside {handed_in.resolve()}, and keep your own settings outside it too."
            )


def is_installed(folder: Path) -> bool:
    """Return whether the folder is inside the package, where an upgrade deletes any change."""
    return folder.resolve().is_relative_to(PACKAGE.resolve())


def is_writable(course: Course) -> bool:
    """Return whether commands may write files into the course."""
    return not is_installed(course.root) and os.access(course.root, os.W_OK)
