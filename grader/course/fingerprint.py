"""Tells whether a stored result still holds, and whether two machines would grade alike."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from .finding import PACKAGE
from .model import Course, Exercise

JUDGING_FOLDERS = ("checks", "course", "engine", "environments", "sandbox", "submission")


def fingerprint(exercise: Exercise) -> str:
    """Changes when anything does that could change the exercise's marks or messages."""
    course, own = exercise.course, _digest(exercise.assignment.marking_files())
    parts = (_shared_digest(course), own, course.reference.source(exercise.name), exercise.points)
    return hashlib.sha256(repr((*parts, len(course.exercises))).encode()).hexdigest()


@lru_cache(maxsize=1)
def _shared_digest(course: Course) -> str:
    engine = [path for name in JUDGING_FOLDERS for path in sorted((PACKAGE / name).rglob("*.py"))]
    return _digest([*engine, *sorted(course.reference.folder.rglob("*.toml"))])


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()
