"""The course's record of mutants that are right code, each with its reason."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..course.settings import read_settings, refuse_unknown, require
from ..errors import CourseError

FILE = "equivalent.toml"


@dataclass(frozen=True)
class Equivalent:
    name: str  # of the definition
    change: str
    reason: str
    path: Path


def read_equivalents(folder: Path) -> list[Equivalent]:
    equivalents = []
    for path in sorted(folder.glob("equivalent*.toml")):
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
    """What is compared. Versions of Python differ in the brackets that they put around tuples."""
    return "".join(character for character in change if character not in "() ")
