"""Reads a sheet however it was saved, and writes a CSV back in the same dialect."""

from __future__ import annotations

import csv
import io
import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...reports.text import printable
from .workbook import read_workbook

MAX_BYTES = 50 * 2**20
MAX_TITLE_ROWS = 10
SAMPLE_CHARACTERS = 100_000  # enough to tell the separator
_XLSX_START, _OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Dialect:
    """How a CSV file is written. The defaults suit both a spreadsheet and a script."""

    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf-8"
    quote_all: bool = False

    def encode(self, rows: Iterable[Sequence[str]]) -> bytes:
        """Return the rows as a CSV file."""
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator=self.newline,
            quoting=csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return text.getvalue().encode(self.encoding)


@dataclass
class Sheet:
    """The header and the rows of a CSV file or a workbook, as text."""

    path: Path
    header: list[str]
    rows: list[list[str]]  # each as long as the header
    dialect: Dialect

    def columns(self, *names: str) -> list[int]:
        """Return the places of those of these columns that it has, in the order asked for."""
        keys = [heading_key(cell) for cell in self.header]
        return [keys.index(key) for key in map(heading_key, names) if key in keys]

    def column(self, *names: str) -> int | None:
        """Return the first of these columns that it has."""
        return next(iter(self.columns(*names)), None)

    def cells(self, column: int) -> list[str]:
        """Return a column's cells, stripped."""
        return [row[column].strip() for row in self.rows]


def read_sheet(path: Path, headings: Collection[str]) -> Sheet:
    """Read a CSV or an Excel workbook.

    The header is the first row with one of `headings`, or failing that the first wide row.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if content.startswith(_OLD_EXCEL_START):
        raise InputError(f"{path} is an old or locked Excel file. Save it as .xlsx or as CSV.")
    if content.startswith(_XLSX_START):
        tables = [_without_blank_rows(table) for table in read_workbook(path, content)]
        rows = max(
            tables, key=lambda table: (_fit(table, headings)[0] > 0, bool(table)), default=[]
        )
        dialect = Dialect()
    else:
        rows, dialect = _read_csv(path, content, headings)
    if not rows:
        raise InputError(f"{path} is empty.")
    header, *body = rows[_header_row(rows, headings) :]
    for row in body:
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(f"{path}: the row that starts {row[0]!r} is longer than the header.")
    # A spreadsheet may save empty columns on the right, and a pasted-in part repeats the header.
    while not header[-1].strip() and not any(any(row[len(header) - 1 :]) for row in body):
        header.pop()
    body = [(row + [""] * len(header))[: len(header)] for row in body]
    return Sheet(path, header, [row for row in body if row != header], dialect)


def _read_csv(
    path: Path, content: bytes, headings: Collection[str]
) -> tuple[list[list[str]], Dialect]:
    csv.field_size_limit(MAX_BYTES)  # Moodle puts a student's whole online text in one cell
    encoding = json.detect_encoding(content)  # UTF-8, unless a BOM says UTF-16 or UTF-32
    try:
        text = content.decode(encoding)
        hint = re.match(r"sep=(.)\r?\n", text)  # a spreadsheet's note to itself
        text = text[hint.end() :] if hint else text
        start = text[:SAMPLE_CHARACTERS]
        delimiter = max(",;\t|", key=lambda mark: _fit(_split(start, mark), headings))
        rows = _split(text, delimiter, strict=True)
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as “CSV UTF-8” or .xlsx.") from error
    except csv.Error as error:
        raise InputError(f"{path} is not a whole CSV file: {error}.") from error
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    quote_all = bool(rows) and text.startswith(f'"{delimiter}"'.join(rows[0]).join('""'))
    return rows, Dialect(delimiter, newline, encoding, quote_all)


def heading_key(heading: str) -> str:
    """Return a heading's letters and digits in lower case, by which headings are compared."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def read_number(cell: str) -> float | None:
    """Return a cell's number. The last comma or dot is the decimal mark, as it is for the LMS."""
    plain = unicodedata.normalize("NFKC", cell).strip()
    found = re.fullmatch(r"(\d[\d.,\s]{0,20}?)(?:[.,](\d+))?", plain)
    return float(re.sub(r"\D", "", found[1]) + f".{found[2] or 0}") if found else None


def is_email(cell: str) -> bool:
    """Return whether a cell looks like an email address."""
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+", cell))


def as_text(cell: str) -> str:
    """Return the cell in a form that no spreadsheet takes for a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _split(text: str, delimiter: str, strict: bool = False) -> list[list[str]]:
    lines = io.StringIO(text.replace("\0", "\ufffd"), newline="")
    return _without_blank_rows(csv.reader(lines, delimiter=delimiter, strict=strict))


def _without_blank_rows(rows: Iterable[list[str]]) -> list[list[str]]:
    return [row for row in rows if any(cell.strip() for cell in row)]


def _fit(rows: list[list[str]], headings: Collection[str]) -> tuple[int, int]:
    header = rows[_header_row(rows, headings)] if rows else []
    return _known(header, headings), len(header)


def _header_row(rows: list[list[str]], headings: Collection[str]) -> int:
    def rank(index: int) -> tuple[bool, bool]:
        return _known(rows[index], headings) > 0, sum(map(bool, rows[index])) > 1

    return max(range(min(len(rows), MAX_TITLE_ROWS)), key=rank)


def _known(row: list[str], headings: Collection[str]) -> int:
    return len({*map(heading_key, row)} & {*map(heading_key, headings)})
