"""Reads a CSV sheet however it was saved, and writes it back in the same dialect."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..reports.text import printable

MAX_BYTES = 50 * 2**20
MAX_TITLE_ROWS = 10


@dataclass(frozen=True)
class Dialect:
    """By default, what a spreadsheet and a script both read rightly."""

    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf-8"
    quote_all: bool = False

    def encode(self, rows: Iterable[Sequence[str]]) -> bytes:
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
    path: Path
    header: list[str]
    rows: list[list[str]]  # each as long as the header
    dialect: Dialect

    def columns(self, *names: str) -> list[int]:
        """Those that it has of these columns, in the order asked for."""
        keys = [heading_key(cell) for cell in self.header]
        return [keys.index(key) for key in map(heading_key, names) if key in keys]


def read_sheet(path: Path, headings: Collection[str]) -> Sheet:
    """The header is the first row with one of `headings`, or failing that the first wide row."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
        content = path.read_bytes()
        encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        text = content.decode(encoding)
        if "\0" in text[:4]:
            raise UnicodeError
        hint = re.match(r"sep=(.)\r?\n", text)  # a spreadsheet's note to itself
        text = text[hint.end() :] if hint else text
        start = text[:100_000]
        delimiter = max(",;\t|", key=lambda mark: _fit(_split(start, mark), headings))
        rows = _split(text, delimiter, strict=True)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as “CSV UTF-8”.") from error
    except csv.Error as error:
        raise InputError(f"{path} is not a whole CSV file: {error}.") from error
    if not rows:
        raise InputError(f"{path} is empty.")
    header, *body = rows[_header_row(rows, headings) :]
    for row in body:
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(f"{path}: the row that starts {row[0]!r} is longer than the header.")
    body = [(row + [""] * len(header))[: len(header)] for row in body]
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    quote_all = text.startswith(f'"{delimiter}"'.join(header).join('""'))
    return Sheet(path, header, body, Dialect(delimiter, newline, encoding, quote_all))


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _split(text: str, delimiter: str, strict: bool = False) -> list[list[str]]:
    lines = io.StringIO(text.replace("\0", "\ufffd"), newline="")
    reader = csv.reader(lines, delimiter=delimiter, strict=strict)
    return [row for row in reader if any(cell.strip() for cell in row)]


def _fit(rows: list[list[str]], headings: Collection[str]) -> tuple[int, int]:
    header = rows[_header_row(rows, headings)] if rows else []
    return _known(header, headings), len(header)


def _header_row(rows: list[list[str]], headings: Collection[str]) -> int:
    def rank(index: int) -> tuple[bool, bool]:
        return _known(rows[index], headings) > 0, sum(map(bool, rows[index])) > 1

    return max(range(min(len(rows), MAX_TITLE_ROWS)), key=rank)


def _known(row: list[str], headings: Collection[str]) -> int:
    return len({*map(heading_key, row)} & {*map(heading_key, headings)})
