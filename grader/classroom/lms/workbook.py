"""Reads the cells of an Excel workbook as text."""

from __future__ import annotations

import io
import warnings
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from ...errors import InputError

MAX_UNPACKED_BYTES = 200 * 2**20


def read_workbook(path: Path, content: bytes) -> list[list[list[str]]]:
    """Return the rows of each visible sheet, starting with the one that was open."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise ValueError("it is too large")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that it does not know
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            visible.sort(key=lambda sheet: sheet is not book.active)
            return [_rows(sheet) for sheet in visible]
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(
            f"{path} cannot be read as an Excel workbook ({error}). Save it as .xlsx or as CSV."
        ) from error


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs state a size that is too small
    return [[_text(cell) for cell in row] for row in sheet.iter_rows()]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        is_date = value.time() == datetime.min.time() and "h" not in cell.number_format.lower()
        return value.date().isoformat() if is_date else value.isoformat(" ", "seconds")
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        # An id such as 007 is stored as 7, with the format 000.
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(width)
    return "" if value is None else str(value)
