"""Finds the course that a command is about: the instructor's own, or the built-in one."""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import CourseError
from .model import Course, load_course
from .settings import read_settings, require

PACKAGE = Path(__file__).parent.parent
WORKSPACE_RECORD = Path(".grade", "workspace.toml")


def builtin_root() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    return PACKAGE / "builtin" if (PACKAGE / "builtin").is_dir() else PACKAGE.parent


def find_root(start: Path | None = None) -> Path:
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


def find_course() -> Course:
    """The course in or above the working folder, or that its workspace names, else ours."""
    return load_course(find_root())


def is_installed(folder: Path) -> bool:
    """Whether it lies inside the package, where an upgrade would delete any change."""
    return folder.resolve().is_relative_to(PACKAGE.resolve())


def is_writable(course: Course) -> bool:
    return not is_installed(course.root) and os.access(course.root, os.W_OK)
