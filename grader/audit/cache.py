"""The records of earlier audits, so that the next one repeats only what a change could alter."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import distributions
from typing import Any

from ..course import Course, Exercise
from ..course.discovery import PACKAGE, is_writable
from ..course.edits import Edit, Substitute
from ..course.fingerprint import digest, digest_of_files
from ..course.variants import Variant
from ..disk import read_versioned, write_whole
from .budget import Budget
from .report import AuditRecord, Task

CACHE_FILE = ".grade/audit.json"
FORMAT = 1


class AuditCache:
    """Holds the records of one seed. A record that failed is never kept, so it is tried again."""

    def __init__(self, course: Course) -> None:
        self._course, self._path = course, course.root / CACHE_FILE
        self.seed: int | None = None
        # By the task's digest: the names of its exercises, their digest, and its record.
        self._entries: dict[str, tuple[list[str], str, AuditRecord]] = {}
        self._exercise_digests: dict[str, str] = {}
        packages = sorted(f"{each.name} {each.version}" for each in distributions())
        self._grader = digest(digest_of_files(sorted(PACKAGE.rglob("*.py"))), sys.version, packages)
        # It is only a cache, so one that is missing, damaged or of another version is started anew.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            self._read(read_versioned(self._path, FORMAT))

    def start_anew(self, seed: int) -> None:
        """Forget all records, and keep those of this seed from now on."""
        self.seed, self._entries = seed, {}

    def find(self, part: str, task: Task, budget: Budget) -> AuditRecord | None:
        """Return the task's stored record, unless something that decides it has changed."""
        _, basis, record = self._entries.get(digest(part, task.name, budget), ([], "", None))
        return record if basis == self._basis(task) else None

    def add(self, part: str, task: Task, budget: Budget, record: AuditRecord) -> None:
        """Keep the task's record, unless it failed."""
        if not record.failure:
            names = [exercise.name for exercise in task.exercises]
            self._entries[digest(part, task.name, budget)] = names, self._basis(task), record

    def save(self) -> None:
        """Write the records, less those that this audit has found to be out of date."""
        known = self._exercise_digests
        entries = {
            key: [names, basis, asdict(record)]
            for key, (names, basis, record) in self._entries.items()
            if not known.keys() >= set(names) or basis == digest(*map(known.get, names))
        }
        if is_writable(self._course):
            with suppress(OSError):
                stored = {"format": FORMAT, "seed": self.seed, "entries": entries}
                write_whole(self._path, json.dumps(stored).encode())

    def _read(self, stored: dict[str, Any]) -> None:
        self._entries = {
            key: (list(map(str, names)), basis, AuditRecord(**record))
            for key, (names, basis, record) in stored["entries"].items()
        }
        self.seed = int(stored["seed"])

    def _basis(self, task: Task) -> str:
        for exercise in task.exercises:
            if exercise.name not in self._exercise_digests:
                self._exercise_digests[exercise.name] = digest(self._grader, _describe(exercise))
        return digest(*(self._exercise_digests[exercise.name] for exercise in task.exercises))


def _describe(exercise: Exercise) -> list[object]:
    """Return all in the course that can decide how an answer to the exercise is marked."""
    course, name = exercise.course, exercise.name
    variants = [*course.readings.values(), *course.mistakes.values()]
    return [
        course.reference.source(name),
        course.reference.vocabulary.locals,
        digest_of_files(exercise.assignment.marking_files()),
        (exercise.points, len(course.exercises)),
        [
            _describe_variant(variant, exercise)
            for variant in variants
            if variant.edits_for(name) or variant.shows_in == "conduct"
        ],
    ]


def _describe_variant(variant: Variant, exercise: Exercise) -> list[object]:
    forms = [list(map(_describe_edit, edits)) for edits in variant.edits_for(exercise.name)]
    return [variant.name, variant.shows_in, exercise.cost_of(variant.name), forms]


def _describe_edit(edit: Edit) -> object:
    # A function may call others of its file.
    return (edit.name, edit.definition.module.lines) if isinstance(edit, Substitute) else edit
