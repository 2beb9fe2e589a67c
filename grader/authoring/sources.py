"""Reads an assignment that an author already has: a solved .py, or an nbgrader source notebook."""

from __future__ import annotations

import ast
import importlib.util
import json
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..course.markers import HIDDEN_TESTS, SOLUTION, find_regions, is_code
from ..errors import InputError
from ..submission.cells import python_cell

_IPYTHON_LINE = re.compile(r"(\s*)(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?\s*$)")


@dataclass
class SourceCell:
    """A cell, with what nbgrader's metadata says of it. A .py file is a single cell."""

    label: str
    text: str
    is_code: bool = True
    is_answer: bool = False  # students write in it
    is_graded: bool = False  # it has points: it is a test, or is marked by hand
    points: float = 0
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def is_test(self) -> bool:
        """Whether it is one of nbgrader's cells of tests."""
        return self.is_code and self.is_graded and not self.is_answer


def read_source(path: Path) -> list[SourceCell]:
    """Return the cells in order. Raw cells and empty ones are left out."""
    suffix = path.suffix.lower()
    if suffix not in (".py", ".ipynb"):
        raise InputError(f"{path}: expected a solved .py file, or a notebook (.ipynb).")
    try:
        content = path.read_bytes()
        if suffix == ".py":
            return [SourceCell(str(path), importlib.util.decode_source(content))]
        notebook = json.loads(content)
    except (SyntaxError, UnicodeError) as error:
        raise InputError(f"{path}: save it with the encoding UTF-8 ({error}).") from error
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read ({error}).") from error
    try:
        cells = [_cell(f"{path}, cell {n}", raw) for n, raw in enumerate(notebook["cells"], 1)]
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not a notebook of format 4. Save it again from Jupyter."
        ) from error
    return [cell for cell in cells if cell]


def _cell(label: str, raw: dict[str, Any]) -> SourceCell | None:
    text = "".join(raw.get("source") or "").replace("\r\n", "\n").replace("\r", "\n")
    if raw["cell_type"] == "raw" or not text.strip():
        return None
    marks = (raw.get("metadata") or {}).get("nbgrader") or {}
    is_graded = bool(marks.get("grade") or marks.get("task"))
    try:
        points = float(marks.get("points") or 0) if is_graded else 0.0
    except (TypeError, ValueError):
        points = math.nan
    if not 0 <= points < math.inf:
        raise InputError(f"{label}: its points must be a number, 0 or more: {marks['points']!r}.")
    text = text.encode("utf-8", "replace").decode()  # JSON allows a lone surrogate
    is_python, attachments = raw["cell_type"] == "code", dict(raw.get("attachments") or {})
    is_answer = bool(marks.get("solution"))
    return SourceCell(label, text, is_python, is_answer, is_graded, points, attachments)


def python_of(cell: SourceCell) -> tuple[str, str | None]:
    """Return a code cell as marked Python, line for line, and the file that it writes, if any."""
    if re.match(r"\s*%%add_to\b", cell.text):
        raise InputError(f"{cell.label}: move these methods into their class, without %%add_to.")
    read = python_cell(cell.label, cell.text)
    if read is None or not (read.writes or "x.py").endswith(".py"):
        return "", None
    text = _without_ipython(read.text, cell.label)
    regions = find_regions(text, cell.label)
    has_solution = any(region.kind == SOLUTION for region in regions)
    if cell.is_answer and not has_solution and any(map(is_code, text.split("\n"))):
        if regions:
            raise InputError(f"{cell.label}: {HIDDEN_TESTS} belong in a cell of tests.")
        # As in nbgrader, all of an answer cell without markers is the solution.
        text = f"### BEGIN {SOLUTION}\n{text.rstrip()}\n### END {SOLUTION}"
    return text, read.writes


def _without_ipython(text: str, label: str) -> str:
    """Return the code without IPython's magics and shell lines.

    Only a line that Python rejects is touched, so `%` and `!` in strings are safe.
    """
    lines = text.split("\n")
    while True:
        try:
            ast.parse("\n".join(lines))
            return "\n".join(lines)
        except (SyntaxError, ValueError) as error:
            number = min(getattr(error, "lineno", None) or 1, len(lines))
            magic = _IPYTHON_LINE.match(lines[number - 1])
            if not magic:
                cause = getattr(error, "msg", error)
                raise InputError(f"{label}, line {number}: {cause}") from error
            comment = f"# {lines[number - 1].strip()}"
            lines[number - 1] = f"{magic[1]}pass  {comment}" if magic[1] else comment
