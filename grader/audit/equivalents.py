"""The course's record of mutants that are right code, each with its reason."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..course.settings import read_settings, refuse_unknown, require
from ..errors import CourseError

FILE = "equivalent.toml"
EQUIVALENT_FILES = "equivalent*.toml"  # a large course may split the record


@dataclass(frozen=True)
class Equivalent:
    """A mutant that the course lists as right code."""

    name: str  # of the definition
    change: str
    reason: str
    path: Path


def read_equivalents(folder: Path) -> list[Equivalent]:
    """Return all that the reference's folder lists."""
    equivalents = []
    for path in sorted(folder.glob(EQUIVALENT_FILES)):
        settings = {"equivalent": [], **read_settings(path)}
        refuse_unknown(settings, ["equivalent"], path)
        for number, table in enumerate(require(settings, "equivalent", list, path), 1):
            where = f"{path}: equivalent {number}"
            require({"each": table}, "each", dict, where)
            refuse_unknown(table, ("reason", "mutants"), where)
            reason = " ".join(require(table, "reason", str, where).split())
            if not reason:
                raise CourseError(f"{where}: reason: say why these mutants are right code")
            for mutant in require(table, "mutants", list, where):
                name, _, change = str(mutant).partition(": ")
                if not (name.isidentifier() and " => " in change):
                    raise CourseError(
                        f'{where}: mutants: expected "function: old => new", but found {mutant!r}'
                    )
                equivalents.append(Equivalent(name, change, reason, path))
    return equivalents


def spelling(change: str) -> str:
    """Return a change without its brackets and spaces, in which versions of Python differ."""
    return "".join(character for character in change if character not in "() ")
