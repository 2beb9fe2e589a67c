"""Reads reference/vocabulary.toml: the names that mistakes and readings share."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import CourseError
from .edits import Change
from .settings import read_settings, refuse_unknown, require

VOCABULARY_FILE = "vocabulary.toml"
SECTIONS = ("groups", "changes", "locals")


class Vocabulary:
    """The three tables of "The vocabulary" in docs/mistakes.md. Without the file, all are empty.

    `groups` names lists of exercises, and `changes` syntax patterns with their replacements.
    `locals` has, for each function of the reference, what patterns call its variables, in the
    order of their first appearance. So to rename a variable of the reference breaks no mistake.
    """

    def __init__(self, folder: Path) -> None:
        self.path = path = folder / VOCABULARY_FILE
        settings = read_settings(path) if path.is_file() else {}
        refuse_unknown(settings, SECTIONS, path)
        groups, changes, names = (require({s: {}, **settings}, s, dict, path) for s in SECTIONS)
        self.groups: dict[str, list[str]] = {
            name: require(groups, name, list, f"{path}: groups") for name in groups
        }
        self.changes = {
            name: Change(*text_pair(changes[name], f"{path}: changes: {name}"), optional=True)
            for name in changes
        }
        self.locals: Mapping[str, tuple[str, ...]] = {
            name: tuple(require(names, name, str, f"{path}: locals").split()) for name in names
        }


def text_pair(value: Any, where: str) -> tuple[str, str]:
    """Return the old and the new text of an edit, or raise CourseError."""
    if type(value) is not list or list(map(type, value)) != [str, str]:
        raise CourseError(
            f'{where}: expected pairs such as ["old", "new"], but found {value!r:.60}'
        )
    return value[0], value[1]
