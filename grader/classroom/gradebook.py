"""The SQLite file that holds every result and manual change. One command has it at a time."""

from __future__ import annotations

import json
import random
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..results import ExerciseResult
from .layouts import Entry

FILE = "gradebook.sqlite"
FORMAT = 2
LOCK_ATTEMPTS = 10

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entries (id TEXT PRIMARY KEY, entry TEXT NOT NULL, present INTEGER NOT NULL);
CREATE TABLE readings (id TEXT PRIMARY KEY, reading TEXT NOT NULL);
CREATE TABLE results (
    id TEXT, exercise TEXT, fingerprint TEXT NOT NULL, status TEXT NOT NULL, score REAL NOT NULL,
    mistakes TEXT NOT NULL, record TEXT NOT NULL, flags TEXT NOT NULL,
    PRIMARY KEY (id, exercise));
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, field TEXT NOT NULL, exercise TEXT NOT NULL,
    value, digest TEXT NOT NULL, author TEXT NOT NULL, time TEXT NOT NULL);
CREATE TABLE reports (file TEXT PRIMARY KEY, key TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass
class Reading:
    """What came of reading a student's files."""

    digest: str = ""
    problem: str = ""  # why they could not be graded
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass
class Mark:
    """An exercise's result, less the messages, so that a whole class's fit in memory."""

    fingerprint: str
    status: str
    score: float
    mistakes: list[str]
    flags: list[str]  # for the instructor, found while this exercise was graded
    error_cause: str = ""


@dataclass
class Record:
    """All that is known of one submission."""

    entry: Entry
    present: bool  # in the latest download
    reading: Reading | None = None
    marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def ids(self) -> list[str]:
        return [self.entry.id]

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def layout(self) -> str:
        return self.entry.layout

    @property
    def digest(self) -> str:
        return self.reading.digest if self.reading else ""


@dataclass
class Change:
    """One manual change. None is ever rewritten: a later one, perhaps of no value, replaces it."""

    id: str
    field: str
    exercise: str  # empty for the whole submission
    value: float | str | None
    digest: str  # of the submission at the time
    author: str
    time: str


class Gradebook:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder, self._db = folder, connection

    def get(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, **settings: Any) -> None:
        rows = [(name, json.dumps(value)) for name, value in settings.items()]
        with self._db:
            self._db.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

    def register(self, entries: Iterable[Entry]) -> None:
        """Students who are no longer in the download keep their marks."""
        rows = [(entry.id, json.dumps(vars(entry))) for entry in entries]
        with self._db:
            self._db.execute("UPDATE entries SET present = 0")
            self._db.executemany("REPLACE INTO entries VALUES (?, ?, 1)", rows)

    def records(self) -> list[Record]:
        records = {
            id: Record(Entry(**json.loads(entry)), bool(present))
            for id, entry, present in self._db.execute("SELECT * FROM entries ORDER BY id")
        }
        for id, reading in self._db.execute("SELECT * FROM readings"):
            records[id].reading = Reading(**json.loads(reading))
        query = """
            SELECT id, exercise, fingerprint, status, score, mistakes, flags,
                CASE status WHEN 'error' THEN record END FROM results"""
        for id, name, fingerprint, status, score, mistakes, flags, error in self._db.execute(query):
            cause = ExerciseResult.from_json(json.loads(error)).error_cause if error else ""
            lists = json.loads(mistakes), json.loads(flags)
            records[id].marks[name] = Mark(fingerprint, status, score, *lists, cause)
        return list(records.values())

    def results(self, id: str) -> dict[str, ExerciseResult]:
        rows = self._db.execute("SELECT exercise, record FROM results WHERE id = ?", [id])
        return {name: ExerciseResult.from_json(json.loads(record)) for name, record in rows}

    def save(
        self,
        record: Record,
        reading: Reading,
        results: Iterable[ExerciseResult],
        fingerprints: Mapping[str, str],
        flags: Mapping[str, list[str]],
    ) -> None:
        """One student's grading, whole or not at all. `record` is brought up to date too."""
        id = record.entry.id
        with self._db:
            if reading.digest != record.digest or reading.problem:
                self._db.execute("DELETE FROM results WHERE id = ?", [id])
                record.marks = {}
            self._db.execute("REPLACE INTO readings VALUES (?, ?)", [id, json.dumps(vars(reading))])
            record.reading = reading
            for result in results:
                mistakes = sorted({check.mistake for check in result.checks if check.mistake})
                name, found = result.name, flags.get(result.name, [])
                scalars = fingerprints[name], result.status, result.score
                texts = map(json.dumps, (mistakes, result.to_json(), found))
                self._db.execute(
                    "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    [id, name, *scalars, *texts],
                )
                record.marks[name] = Mark(*scalars, mistakes, found, result.error_cause)

    def add_changes(self, changes: Iterable[Change]) -> None:
        with self._db:
            self._db.executemany(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", map(astuple, changes)
            )

    def changes(self) -> dict[str, list[tuple[int, Change]]]:
        """Each student's, numbered in the order in which they were made."""
        changes = defaultdict(list)
        for number, *fields in self._db.execute("SELECT * FROM changes ORDER BY number"):
            changes[fields[0]].append((number, Change(*fields)))
        return dict(changes)

    def report_keys(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT * FROM reports"))

    def note_report(self, file: str, key: str) -> None:
        with self._db:
            self._db.execute("REPLACE INTO reports VALUES (?, ?)", [file, key])


@contextmanager
def open_gradebook(folder: Path, create: bool = False) -> Iterator[Gradebook]:
    """Also turns a failure to write the folder, such as a full disk, into a plain message."""
    path = folder / FILE
    if not create and not path.is_file():
        raise InputError(f"{folder} holds no gradebook. Give the --out of `grade class`.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)  # it holds the secret seed
        with closing(_connect(path)) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.executescript(_SCHEMA)
            elif version == 1:
                _upgrade_from_format_1(connection)
            elif version != FORMAT:
                raise InputError(f"{path} has format {version}, and this grade reads {FORMAT}.")
            yield Gradebook(folder, connection)
    except (sqlite3.OperationalError, OSError) as error:
        raise InputError(
            f"Stopped while working in {folder}: {error}. Finished marks are kept. "
            "Free some space or mend the cause, then run the same command again."
        ) from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged or is not a gradebook: {error}.") from error


def _upgrade_from_format_1(connection: sqlite3.Connection) -> None:
    """Adds each result's flags, and drops the version that refused a submission. All or nothing."""
    with connection:
        connection.execute("BEGIN")
        connection.execute("ALTER TABLE results ADD COLUMN flags TEXT NOT NULL DEFAULT '[]'")
        for id, text in connection.execute("SELECT * FROM readings").fetchall():
            reading = {key: value for key, value in json.loads(text).items() if key != "grader"}
            connection.execute("REPLACE INTO readings VALUES (?, ?)", [id, json.dumps(reading)])
        connection.execute("PRAGMA user_version = 2")


def _connect(path: Path) -> sqlite3.Connection:
    """Holds SQLite's own lock until closed, which the system lets go if the process is killed."""
    for _ in range(LOCK_ATTEMPTS):
        connection = sqlite3.connect(path, timeout=0)
        try:
            # Set in this order, the log needs no shared memory, and so works on a network drive.
            connection.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT;"
            )
            return connection
        except sqlite3.Error as error:
            connection.close()
            if "locked" not in str(error):
                raise
            time.sleep(random.uniform(0.02, 0.1))  # two that start together must not both give up
    raise InputError(f"Another grade command is using {path.parent}. Try again when it has ended.")
