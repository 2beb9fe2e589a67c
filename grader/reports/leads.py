"""The lines that a failure's report tells the student to look at, each among its neighbours."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

from ..results import ExerciseResult, Place

HEADING = "Where to look, likeliest first:"
CONTEXT = 1  # lines that are shown on each side of a place
MAX_LINE_LENGTH = 200


class Row(NamedTuple):
    """One numbered line of the student's code."""

    line: int
    text: str
    is_marked: bool

    def __str__(self) -> str:
        return f"{'>' if self.is_marked else ' '} {self.line:3}  {self.text}"


def rows_at(result: ExerciseResult, place: Place, context: int = CONTEXT) -> list[Row]:
    """Return the place and the lines around it, less blank ones and their common indent."""
    numbers = range(place.line - context, place.line + context + 1)
    texts = [result.text_at(Place(place.file, number)).expandtabs(4) for number in numbers]
    dedented = textwrap.dedent("\n".join(texts)).split("\n")
    return [
        Row(number, text[:MAX_LINE_LENGTH], number == place.line)
        for number, text in zip(numbers, dedented, strict=True)
        if text.strip()
    ]


def leads_text(result: ExerciseResult) -> str:
    """Return all the places as plain text, or "" if there are none."""
    lines = []
    for place in result.look_at:
        lines += [f"  {place.file}, line {place.line}"]
        lines += [f"  {row}" for row in rows_at(result, place)]
    return "\n".join([HEADING, *lines]) if lines else ""
