"""Every result and manual change of one class. Several commands may use it at once."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any, get_args

from ...errors import InputError
from ...reports.text import printable
from ...results import ExerciseResult, Status
from ..lms.layouts import Entry
from . import database
from .database import FILE
from .records import Change, Intake, Mark, SubmissionRecord

RUN_LOCK_TIMEOUT = 0.6  # seconds: enough for a run that is just ending
_CHANGE_COLUMNS = "id, field, exercise, value, digest, author, time, max_score, number"
_STATUSES = frozenset(get_args(Status))


class Gradebook:
    """An open gradebook: its settings, submissions, results and manual changes."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder, self._db = folder, connection

    def writing(self) -> AbstractContextManager[None]:
        """Make a block one change, whole or not at all, during which nobody else writes."""
        return database.transaction(self._db, "IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """Make a block see one state of the gradebook. Keep it short, since writers wait."""
        return database.transaction(self._db, "DEFERRED")

    def get(self, name: str, default: Any = None) -> Any:
        """Return a stored setting."""
        query = "SELECT value, checksum FROM settings WHERE name = ?"
        with _decoding():
            for text, checksum in self._db.execute(query, [name]).fetchall():
                # A setting may have any shape, so nothing else would notice damage to it.
                if checksum not in (None, zlib.crc32(text.encode())):
                    raise ValueError(f"{name} has the wrong checksum")
                return json.loads(text)
        return default

    def set(self, **settings: Any) -> None:
        """Store these settings, as JSON."""
        with self._revising():
            for name, value in settings.items():
                self._put(name, value)

    @property
    def revision(self) -> int:
        """A number that grows whenever anything but the manual changes is written."""
        return self.get("revision", 0)

    @property
    def last_change(self) -> int:
        """The number of the latest manual change, or 0."""
        return self._db.execute("SELECT max(number) FROM changes").fetchall()[0][0] or 0

    def register(self, entries: Iterable[Entry]) -> None:
        """Record the entries of the latest download. Those no longer in it keep their marks."""
        rows = [(entry.id, json.dumps(vars(entry))) for entry in entries]
        with self._revising():
            self._db.execute("UPDATE entries SET present = 0")
            self._db.executemany("REPLACE INTO entries VALUES (?, ?, 1)", rows)

    def records(self) -> list[SubmissionRecord]:
        """Return every submission with its marks, in the order of their ids."""
        query = """
            SELECT id, exercise, fingerprint, status, score, mistakes, flags,
                CASE status WHEN 'error' THEN record END, behaviour, why FROM results"""
        with _decoding():
            with self.reading():
                entries = self._db.execute("SELECT * FROM entries ORDER BY id").fetchall()
                intakes = self._db.execute("SELECT * FROM readings").fetchall()
                results = self._db.execute(query).fetchall()
            records = {
                id: SubmissionRecord(Entry(**json.loads(entry)), bool(present))
                for id, entry, present in entries
            }
            for id, intake in intakes:
                records[id].intake = Intake(**json.loads(intake))
            for id, name, fingerprint, status, score, mistakes, flags, error, *leads in results:
                _require_known([status])
                cause = ExerciseResult.from_json(json.loads(error)).error_cause if error else ""
                lists = _decode_list(mistakes), _decode_list(flags)
                records[id].marks[name] = Mark(
                    fingerprint, status, float(score), *lists, cause, *leads
                )
        return list(records.values())

    def results(self, id: str) -> dict[str, ExerciseResult]:
        """Return one submission's full results, by exercise."""
        query = "SELECT exercise, record FROM results WHERE id = ?"
        with _decoding():
            rows = self._db.execute(query, [id]).fetchall()
            results = {name: ExerciseResult.from_json(json.loads(text)) for name, text in rows}
            for result in results.values():
                _require_known([result.status, *(check.status for check in result.checks)])
        return results

    def save(
        self,
        record: SubmissionRecord,
        intake: Intake,
        results: Iterable[ExerciseResult],
        fingerprints: Mapping[str, str],
        flags: Mapping[str, list[str]],
    ) -> None:
        """Store one student's grading, whole or not at all, and bring `record` up to date."""
        id = record.entry.id
        with self._revising():
            if intake.digest != record.digest or intake.problem:
                self._db.execute("DELETE FROM results WHERE id = ?", [id])
                record.marks = {}
            self._db.execute("REPLACE INTO readings VALUES (?, ?)", [id, json.dumps(vars(intake))])
            record.intake = intake
            for result in results:
                named = (check.mistake for check in result.checks if check.mistake)
                mistakes = sorted({*result.mistakes, *named})
                name, found = result.name, flags.get(result.name, [])
                scalars = fingerprints[name], result.status, float(result.score)
                texts = map(json.dumps, (mistakes, result.to_json(), found))
                leads = printable(result.behaviour), printable(result.why)
                self._db.execute(
                    "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [id, name, *scalars, *texts, *leads],
                )
                record.marks[name] = Mark(*scalars, mistakes, found, result.error_cause, *leads)

    def add_changes(self, changes: Iterable[Change]) -> None:
        """Append manual changes to the history."""
        with self.writing():
            self._db.executemany(
                f"INSERT INTO changes ({_CHANGE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                map(astuple, changes),
            )

    def changes(self) -> dict[str, list[Change]]:
        """Return the changes under each id, in the order in which they were made."""
        changes = defaultdict(list)
        with _decoding():
            query = f"SELECT {_CHANGE_COLUMNS} FROM changes ORDER BY number"
            for row in self._db.execute(query).fetchall():
                changes[row[0]].append(Change(*row))
        return dict(changes)

    @contextmanager
    def _revising(self) -> Iterator[None]:
        with self.writing():
            yield
            self._put("revision", self.revision + 1)

    def _put(self, name: str, value: Any) -> None:
        text = json.dumps(value)
        row = name, text, zlib.crc32(text.encode())
        self._db.execute("REPLACE INTO settings VALUES (?, ?, ?)", row)


@contextmanager
def open_gradebook(folder: Path, create: bool = False, check: bool = True) -> Iterator[Gradebook]:
    """Open a folder's gradebook, and turn a full disk or a damaged file into a plain message.

    `create` is for a run of `grade class`, and keeps any other such run out. `check` looks the
    whole file over for damage first.
    """
    path = folder / FILE
    if not create and not path.is_file() and not (folder / database.TABLE).exists():
        raise InputError(f"{folder} holds no gradebook. Give the --out of `grade class`.")
    try:
        with ExitStack() as stack:
            if create:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                busy = f"Another grade command is grading into {folder}. Wait until it has ended."
                stack.enter_context(database.lock(folder / ".class.lock", RUN_LOCK_TIMEOUT, busy))
            with _decoding():
                connection = stack.enter_context(closing(database.connect(folder)))
                if check:
                    database.check_integrity(connection)
            yield Gradebook(folder, connection)
    except (sqlite3.DatabaseError, OSError) as error:
        if _is_damage(error):
            raise InputError(
                f"{path} is damaged or is not a gradebook: {error}. Restore it from a backup. "
                f"{database.TABLE} and history.csv still hold the marks and the manual changes."
            ) from error
        raise InputError(
            f"Stopped while working in {folder}: {error}. Finished marks are kept. "
            "Free some space or mend the cause, then run the same command again."
        ) from error


def _is_damage(error: Exception) -> bool:
    """Return whether an error means that the file is damaged.

    SQLite calls damaged text and a damaged schema operational errors, as it does a full disk.
    """
    if isinstance(error, sqlite3.OperationalError):
        return str(error).startswith(("Could not decode", "no such", "table ", "unsupported"))
    return isinstance(error, sqlite3.DatabaseError)


@contextmanager
def _decoding() -> Iterator[None]:
    """Report a stored value that cannot be decoded as damage.

    SQLite notices damage to its own structure, but not to the values that it holds.
    """
    try:
        yield
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise sqlite3.DatabaseError(f"a stored value cannot be read ({error})") from error


def _require_known(statuses: list[str]) -> None:
    if not _STATUSES.issuperset(statuses):
        raise ValueError("a status is unknown")


def _decode_list(text: str) -> list[str]:
    return [] if text == "[]" else json.loads(text)  # most are empty, and a class has thousands
