"""The gradebook's SQLite file: its tables, its earlier formats, and the locks around it."""

from __future__ import annotations

import json
import os
import random
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ...errors import InputError

FILE = "gradebook.sqlite"
TABLE = "gradebook.csv"
FORMAT = 3
BUSY_TIMEOUT = 60  # seconds to wait for another writer, whose turn usually takes milliseconds

_TABLES = (
    "settings (name TEXT PRIMARY KEY, value TEXT NOT NULL, checksum INTEGER)",
    "entries (id TEXT PRIMARY KEY, entry TEXT NOT NULL, present INTEGER NOT NULL)",
    "readings (id TEXT PRIMARY KEY, reading TEXT NOT NULL)",
    """results (
        id TEXT, exercise TEXT, fingerprint TEXT NOT NULL, status TEXT NOT NULL,
        score REAL NOT NULL, mistakes TEXT NOT NULL, record TEXT NOT NULL, flags TEXT NOT NULL,
        behaviour TEXT NOT NULL, why TEXT NOT NULL, PRIMARY KEY (id, exercise))""",
    """changes (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL, field TEXT NOT NULL, exercise TEXT NOT NULL,
        value, digest TEXT NOT NULL, author TEXT NOT NULL, time TEXT NOT NULL, max_score REAL)""",
)


def connect(folder: Path) -> sqlite3.Connection:
    """Open the folder's gradebook, creating or upgrading it as needed.

    It uses a rollback journal. A write-ahead log would be quicker, but needs shared memory, and so
    is not safe when markers on several machines share a network drive.
    """
    path = folder / FILE
    if not path.exists():
        _refuse_to_start_again(folder)
        os.close(os.open(path, os.O_CREAT, 0o600))  # it holds the secret seed
    connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT, isolation_level=None)
    try:
        connection.execute("PRAGMA synchronous = FULL")
        if _format(connection) != FORMAT:
            _bring_up_to_date(connection, folder)
    except BaseException:
        connection.close()
        raise
    return connection


def check_integrity(connection: sqlite3.Connection) -> None:
    """Raise sqlite3.DatabaseError if the file is damaged."""
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))
    # One flipped bit turns text into a blob, which SQLite allows and we never store.
    for table in ("settings", "entries", "readings", "results", "changes"):
        if any(bytes in map(type, row) for row in connection.execute(f"SELECT * FROM {table}")):
            raise sqlite3.DatabaseError(f"the table {table} holds a value of the wrong type")


@contextmanager
def transaction(connection: sqlite3.Connection, kind: str) -> Iterator[None]:
    """Run a block in a transaction of this kind, or in the one that is already open."""
    if connection.in_transaction:
        yield
        return
    connection.execute(f"BEGIN {kind}")
    with connection:
        yield


@contextmanager
def lock(path: Path, timeout: float, refusal: str) -> Iterator[None]:
    """Hold SQLite's lock on an empty file.

    It works on every platform, forked workers do not inherit it, and the system releases it if
    the process is killed.
    """
    deadline = time.monotonic() + timeout
    while True:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
            try:
                connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise
            else:
                yield
                return
        if time.monotonic() > deadline:
            raise InputError(refusal)
        time.sleep(random.uniform(0.02, 0.1))  # two that start together must not both give up


def _format(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _bring_up_to_date(connection: sqlite3.Connection, folder: Path) -> None:
    """Create the tables or upgrade them, all or nothing."""
    if _format(connection) in _UPGRADES:
        # Those formats used a write-ahead log. If another command has the file open, it is
        # making this same change.
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = DELETE")
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        _refuse_to_start_again(folder)
    with transaction(connection, "IMMEDIATE"):
        found = _format(connection)  # another command may have got here first
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table in _TABLES:
                connection.execute(f"CREATE TABLE {table}")
        elif found in (*_UPGRADES, FORMAT):
            for older in range(found, FORMAT):
                _UPGRADES[older](connection)
        else:
            raise InputError(f"{folder / FILE} has format {found}, and this grade reads {FORMAT}.")
        connection.execute(f"PRAGMA user_version = {FORMAT}")


def _refuse_to_start_again(folder: Path) -> None:
    """Raise if the folder has a table of marks and no gradebook.

    A new gradebook would overwrite the tables, which are the last record of manual marks.
    """
    if (folder / TABLE).exists():
        raise InputError(
            f"{folder / FILE} is missing or empty, but {TABLE} shows that marks were given here. "
            "Restore it from a backup. Or grade into another --out, and bring the manual marks "
            f"over with `grade override --out NEW --import {folder / TABLE}`."
        )


def _upgrade_from_format_1(connection: sqlite3.Connection) -> None:
    """Add each result's flags, and drop the version that refused a submission."""
    connection.execute("ALTER TABLE results ADD COLUMN flags TEXT NOT NULL DEFAULT '[]'")
    for id, text in connection.execute("SELECT * FROM readings").fetchall():
        reading = {key: value for key, value in json.loads(text).items() if key != "grader"}
        connection.execute("REPLACE INTO readings VALUES (?, ?)", [id, json.dumps(reading)])


def _upgrade_from_format_2(connection: sqlite3.Connection) -> None:
    """Add four columns, and drop the reports' keys, which now stand in the reports."""
    for column in ("behaviour", "why"):
        connection.execute(f"ALTER TABLE results ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    connection.execute("ALTER TABLE changes ADD COLUMN max_score REAL")
    connection.execute("ALTER TABLE settings ADD COLUMN checksum INTEGER")
    files = [file for (file,) in connection.execute("SELECT file FROM reports").fetchall()]
    connection.execute("REPLACE INTO settings VALUES ('reports', ?, NULL)", [json.dumps(files)])
    connection.execute("DROP TABLE reports")


_UPGRADES = {1: _upgrade_from_format_1, 2: _upgrade_from_format_2}
