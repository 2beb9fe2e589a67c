"""Tells whether a stored result still holds, and whether two machines would grade alike."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from .discovery import PACKAGE
from .model import Course, Exercise

JUDGING_FOLDERS = (
    *("checks", "course", "drivers", "engine"),
    *("environments", "sandbox", "submission"),
)
JUDGING_FILES = (
    "course/general_mistakes.toml",
    "general_mistakes.py",
    "parameters.py",
    "results.py",
    "seeds.py",
)
USES_UNDECLARED = "u"
DIGEST_LENGTH = 12  # hex digits: short, since a gradebook holds four for every mark


class Fingerprint(NamedTuple):
    """A digest of each thing, besides the submission and the seed, that a mark depends on."""

    checks: str = ""  # with their data, the reference, its known mistakes, costs and points
    packages: str = ""  # those that the course and the exercise's assignment declare
    grader: str = ""  # the source of grade itself
    installation: str = ""  # of the machine that graded, which `Installation.digest` gives
    undeclared: str = ""  # USES_UNDECLARED if the answer imports a package that it may not

    def __str__(self) -> str:
        return ".".join(self if self.undeclared else self[:-1])

    @classmethod
    def parse(cls, text: str) -> Fingerprint:
        """Read a stored fingerprint.

        The first release stored one digest of everything, which is read as another grader's.
        """
        parts = text.split(".")
        return cls(*parts) if 1 < len(parts) <= len(cls._fields) else cls(grader=text)


def fingerprint(exercise: Exercise) -> Fingerprint:
    """Return the parts that are the same on every machine. `installation` is left empty."""
    course = exercise.course
    variants, grader = _shared_digests(course)
    own = digest_of_files(exercise.assignment.marking_files())
    reference = course.reference.source(exercise.name)
    costs = exercise.gives_partial_credit, sorted(exercise.changed_costs.items())
    checks = digest(variants, own, reference, exercise.points, costs, len(course.exercises))
    declared = exercise.assignment.packages.declared
    packages = digest(sorted((str(each.requirement), each.imports) for each in declared))
    return Fingerprint(checks, packages, grader)


def digest(*parts: object) -> str:
    """Return a short hash of the values' representations."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:DIGEST_LENGTH]


@lru_cache(maxsize=1)
def _shared_digests(course: Course) -> tuple[str, str]:
    """Return the digests of the mistakes and readings, and of the grader."""
    engine = [path for name in JUDGING_FOLDERS for path in sorted((PACKAGE / name).rglob("*.py"))]
    folder = course.reference.folder
    return (
        digest_of_files(sorted([*folder.rglob("*.toml"), *folder.glob("mistakes/*.py")])),
        digest_of_files([*engine, *(PACKAGE / name for name in JUDGING_FILES)]),
    )


def digest_of_files(paths: Iterable[Path]) -> str:
    """Return a short hash of the files' contents, in this order."""
    return digest(hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).digest())
