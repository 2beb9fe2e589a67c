"""Finds the regions of a Python file that an author has marked as hidden from students.

The markers are nbgrader's, which it recognises anywhere in a line. Here each must be a comment
on a line of its own. Whatever else looks like one is an error, since to ignore it would publish
a solution.
"""

from __future__ import annotations

import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import CourseError

SOLUTION = "SOLUTION"
HIDDEN_TESTS = "HIDDEN TESTS"

_EXACT = re.compile(rf"(BEGIN|END) ({SOLUTION}|{HIDDEN_TESTS})")
# A comment that says nothing else is a marker in any case and spacing.
_LOOSE = re.compile(r"\W*(BEGIN|START|END)[\s_-]*(SOLUTION|HIDDEN[\s_-]*TEST)S?\W*", re.IGNORECASE)
_LINE_MARKER = re.compile(r"#+\s*SOLUTION( NO PROMPT)?\s*")  # Otter's, for a single line


class Region(NamedTuple):
    """The lines from one marker to its partner. Both are counted from 1."""

    kind: str
    begin: int
    end: int

    def holds(self, line: int) -> bool:
        """Return whether the line is within the region, its markers included."""
        return self.begin <= line <= self.end


def find_regions(source: str, where: object) -> list[Region]:
    """Return the regions in order. `source` must parse, and `where` names it in an error."""
    regions = []
    opened: tuple[str, int] | None = None
    for line, begins, kind in _markers(source, where):
        if begins and opened:
            raise CourseError(
                f"{where}, line {line}: BEGIN {kind} is inside the region that begins on line "
                f"{opened[1]}. Close that with `### END {opened[0]}` first."
            )
        if begins:
            opened = kind, line
        elif opened and opened[0] == kind:
            regions.append(Region(kind, opened[1], line))
            opened = None
        else:
            raise CourseError(f"{where}, line {line}: END {kind} has no `### BEGIN {kind}` above.")
    if opened:
        kind, line = opened
        raise CourseError(f"{where}, line {line}: BEGIN {kind} has no `### END {kind}` below.")
    return regions


def in_solution(regions: Iterable[Region], line: int) -> bool:
    """Return whether the line is between solution markers."""
    return any(region.kind == SOLUTION and region.holds(line) for region in regions)


def is_code(line: str) -> bool:
    """Return whether a line is more than blank or a comment."""
    return line.strip()[:1] not in ("", "#")


def _markers(source: str, where: object) -> Iterator[tuple[int, bool, str]]:
    """Yield each marker's line, whether it begins a region, and the region's kind."""
    if not re.search("solution|hidden", source, re.IGNORECASE):
        return  # most files, and tokenizing is slow
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
    for number, line in enumerate(source.split("\n"), start=1):
        comment = comments.get(number, "")
        found = _EXACT.search(line) or _LOOSE.fullmatch(comment)
        if found and line.strip() == comment.strip():
            kind = SOLUTION if found[2].upper() == SOLUTION else HIDDEN_TESTS
            yield number, found[1].upper() != "END", kind
        elif found:
            raise CourseError(
                f"{where}, line {number}: a marker must be a comment on a line of its own, "
                "outside any string."
            )
        elif _LINE_MARKER.fullmatch(comment) and is_code(line):
            raise CourseError(
                f"{where}, line {number}: `{comment.strip()}` would not hide this line. Put it "
                "between `### BEGIN SOLUTION` and `### END SOLUTION`."
            )
