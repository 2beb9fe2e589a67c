"""Reads grade.toml, in which an instructor sets costs and deadlines without copying the course."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..errors import CourseError
from .costs import COST_FIELDS
from .settings import read_settings, refuse_unknown, require

OVERLAY_FILE = "grade.toml"
DEADLINE_FIELDS = ("due", "late")


class Overlay:
    """The settings that win over a course's own. With no path there are none."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.settings = read_settings(path) if path else {}
        # What a kit, an autograder or a cluster's worker gets, in its copy of the course.
        self.files = {OVERLAY_FILE: path.read_bytes()} if path else {}
        if "due" in self.settings:
            raise CourseError(f"{path}: due: put it under its assignment, as in [assignments.06]")
        refuse_unknown(self.settings, (*COST_FIELDS, "late", "assignments"), path)
        if "late" in self.settings:
            require(self.settings, "late", dict, path)
        self._tables = require({"assignments": {}, **self.settings}, "assignments", dict, path)
        for name in self._tables:
            table = require(self._tables, name, dict, f"{path}: assignments")
            refuse_unknown(table, (*COST_FIELDS, *DEADLINE_FIELDS), f"{path}: assignments: {name}")

    def table_of(self, aliases: Collection[str]) -> tuple[dict[str, Any], str]:
        """Return the table of the assignment that goes by those names, and its place for errors."""
        names = [name for name in self._tables if name in aliases]
        where = f"{self.path}: assignments: {' and '.join(names)}"
        if len(names) > 1:
            raise CourseError(f"{where}: these are one assignment. Join their tables.")
        return self._tables[names[0]] if names else {}, where

    def refuse_unknown_assignments(self, known: Collection[str]) -> None:
        """Raise CourseError if a table is for none of these assignments."""
        refuse_unknown(self._tables, known, f"{self.path}: assignments")
