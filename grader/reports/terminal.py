"""A result as the terminal shows it: the score table, each failure's cause, then the total."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping

from click import style

from ..results import CheckResult, ExerciseResult, Result, Status
from .text import one_line, points, printable

MAX_WIDTH = 96
NAME_WIDTH = 48
SHOWN_OUTPUT_LINES = 6
# The mark, its ASCII likeness, and the colour.
MARKS: dict[Status, tuple[str, str, str | None]] = {
    "passed": ("✓", "+", "green"),
    "failed": ("✗", "x", "red"),
    "not_started": ("·", ".", None),
    "blocked": ("!", "!", "yellow"),
    "error": ("?", "?", "magenta"),
}
WORDS = {"not_started": "not started", "blocked": "blocked", "error": "not graded"}


def render(result: Result, headings: Mapping[str, str]) -> str:
    """`headings` gives each exercise's assignment."""
    width = min(shutil.get_terminal_size((MAX_WIDTH, 0)).columns, MAX_WIDTH)
    lines = [*_table(result, headings, width)]
    told: dict[str, str] = {}
    for exercise in result.exercises:
        lines += _failures(exercise, told, width)
    for note in result.notes:
        lines += ["", *_wrapped(f"Note: {note}", width, "")]
    text = "\n".join([*lines, "", *_summary(result)]).lstrip("\n")
    return text if _unicode() else text.replace("ε", "epsilon")


def _table(result: Result, headings: Mapping[str, str], width: int) -> Iterator[str]:
    # An exercise that never ran has nothing to say check by check.
    listed = {
        e.name: e.checks if e.status in ("passed", "failed") else [] for e in result.exercises
    }
    longest = max((len(c.name) + 4 for checks in listed.values() for c in checks), default=0)
    room = min(max(longest, NAME_WIDTH), width - 16)
    heading = None
    for exercise in result.exercises:
        if headings[exercise.name] != heading:
            heading = headings[exercise.name]
            yield from ["", style(one_line(heading), bold=True)]
        word = WORDS.get(exercise.status, "")
        name = f"{exercise.name:{max(room - len(word), 0)}}{style(word, dim=True) if word else ''}"
        yield f"  {_mark(exercise.status)} {name} {_score(exercise)}"
        for check in listed[exercise.name]:
            row = f"{one_line(check.name):{max(room - 4, 0)}} {_score(check)}"
            yield f"      {_mark(check.status)} {style(row, dim=check.status == 'passed')}"


def _failures(exercise: ExerciseResult, told: dict[str, str], width: int) -> Iterator[str]:
    """`told` holds the causes shown so far, each with the exercise where it was."""
    causes = [c for c in exercise.checks if c.status != "passed" and not c.same_cause_as]
    if exercise.status == "not_started" and "rename" not in causes[0].message:
        return
    for check in causes:
        title = exercise.name + f": {check.name}" * (check.status == "failed")
        place = f"  ({one_line(exercise.file)}, line {exercise.line})" if exercise.file else ""
        yield ""
        yield f"{_mark(check.status)} {style(title, bold=True)}{style(place, dim=True)}"
        first = told.setdefault(check.mistake or check.message, exercise.name)
        if first != exercise.name:
            kind = "mistake" if check.mistake else "cause"
            yield f"  The same {kind} as in {first}. `grade check {exercise.name}` shows it here."
            continue
        yield from _wrapped(check.message, width, "  ")
        if check.reproduce:
            yield from ["", "  To see it yourself, paste into Python:"]
            # Not indented, since Python's prompt would refuse that.
            yield from (style(line, fg="cyan") for line in printable(check.reproduce).split("\n"))
    for note in exercise.notes if causes else ():
        yield from ["", *_wrapped(note, width, "  ")]
    if causes and exercise.output.strip():
        yield from ["", "  The last that it printed:"]
        for line in printable(exercise.output).strip().split("\n")[-SHOWN_OUTPUT_LINES:]:
            yield style(f"      {line}"[:width], dim=True)


def _summary(result: Result) -> Iterator[str]:
    statuses = [exercise.status for exercise in result.exercises]
    counts = [f"{statuses.count(s)} {WORDS.get(s, s)}" for s in MARKS if s in statuses]
    total = f"Score: {points(result.score)} / {points(result.max_score)}"
    colour = "green" if result.passed else None
    yield f"{style(total, bold=True, fg=colour)}   {', '.join(counts)}   (seed {result.seed})"
    if result.has_error:
        yield "The grader failed on some exercises, so this score is not a mark."


def _wrapped(text: str, width: int, indent: str) -> Iterator[str]:
    """Prose is wrapped. Indented lines are code or a table, and stay as they are."""
    for line in printable(text).split("\n"):
        if line.startswith(" ") or not line:
            yield (indent + line).rstrip()
        else:
            yield from textwrap.wrap(line, width, initial_indent=indent, subsequent_indent=indent)


def _score(scored: ExerciseResult | CheckResult) -> str:
    return f"{points(scored.score):>4} / {points(scored.max_score)}"


def _mark(status: Status) -> str:
    mark, plain, colour = MARKS[status]
    return style(mark if _unicode() else plain, fg=colour)


def _unicode() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")
