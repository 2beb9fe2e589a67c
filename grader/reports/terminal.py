"""A result as the terminal shows it: the scores, each failure's cause, and the total."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from click import style

from ..results import CheckResult, ExerciseResult, Result, Status
from .leads import CONTEXT, HEADING, rows_at
from .text import one_line, plural, points, printable

MAX_WIDTH = 96
NAME_WIDTH = 48
MIN_WIDTH = 20
INDENT = 4  # of an exercise's name, and of a check's name beyond that
SCORE_WIDTH = 11  # of "12.5 / 12.5"
SHOWN_OUTPUT_LINES = 6
NAMES_SHOWN = 4
# The mark, its ASCII likeness, and the colour.
MARKS: dict[Status, tuple[str, str, str | None]] = {
    "passed": ("✓", "+", "green"),
    "failed": ("✗", "x", "red"),
    "not_started": ("·", ".", None),
    "blocked": ("!", "!", "yellow"),
    "error": ("?", "?", "magenta"),
    "unmarked": ("?", "?", "yellow"),
}
WORDS = {"not_started": "not started", "blocked": "blocked", "error": "not graded"}


@dataclass(frozen=True)
class Brevity:
    """Options that shorten a long result to what a beginner can take in."""

    failures: int  # how many exercises have theirs explained
    more: str  # how to see the others
    # While watching: the exercises that the last save touched. They come first, and the result
    # keeps to their assignment and to the causes, so as to fit a small window.
    focus: Sequence[str] | None = None
    # For a hand-in: the feedback comes first, and then every check of each begun assignment.
    whole_table: bool = False


def render(
    result: Result, headings: Mapping[str, str], brevity: Brevity | None = None, advice: str = ""
) -> str:
    """Return a result as coloured text. `headings` gives each exercise's assignment."""
    unpassed = [exercise for exercise in result.exercises if _causes(exercise)]
    explained = unpassed
    if brevity:
        unpassed.sort(key=lambda e: (e.name not in (brevity.focus or ()), e.status != "failed"))
        explained = unpassed[: brevity.failures]
    lines: list[str] = []
    told: dict[str, str] = {}
    for exercise in explained:
        lines += _failures(exercise, told, causes_only=bool(brevity and brevity.focus is not None))
    # A broken file stops many exercises, and is one thing to mend.
    rest = [
        exercise.name
        for exercise in unpassed[len(explained) :]
        if not any(_causes(exercise)[0].message.startswith(cause) for cause in told)
    ]
    if brevity and rest:
        names = ", ".join(rest[:NAMES_SHOWN])
        if more := rest[NAMES_SHOWN:]:
            names += f" and {len(more)} more"
        lines += ["", prose(f"Also to mend: {names}.\n{brevity.more}")]
    if brevity and brevity.whole_table:
        lines += _table(result, headings)
    elif brevity and len(result.exercises) > 1:
        lines[:0] = _short_table(result, headings, explained, brevity.focus)
    else:
        lines[:0] = _table(result, headings)
    of_passed = [note for e in result.exercises if e.status == "passed" for note in e.notes]
    for note in [*of_passed, *result.notes]:
        lines += ["", prose(f"Note: {note}")]
    lines += ["", *_summary(result)]
    if advice:
        lines += ["", prose(advice)]
    text = "\n".join(lines).lstrip("\n")
    return text if _has_unicode() else text.replace("ε", "epsilon")


def prose(text: str, indent: str = "") -> str:
    """Return text wrapped to the terminal. Indented lines, of code or a table, stay as they are."""
    wrapper = textwrap.TextWrapper(_width(), indent, indent, break_on_hyphens=False)
    return "\n".join(
        (indent + line).rstrip() if line.startswith(" ") or not line else wrapper.fill(line)
        for line in printable(text).split("\n")
    )


def _table(result: Result, headings: Mapping[str, str]) -> Iterator[str]:
    """Yield a row for every check. Assignments that are not started share one row."""
    width = _name_width(result.exercises)
    groups = _by_assignment(result, headings)
    untouched = [group for group in groups if _is_untouched(group[1]) and len(groups) > 1]
    for heading, members in (group for group in groups if group not in untouched):
        yield from ["", style(one_line(heading), bold=True)]
        for exercise in members:
            yield from _rows(exercise, width, with_checks=True)
    if untouched:
        left = Result(result.seed, [exercise for _, members in untouched for exercise in members])
        title = f"{plural(len(untouched), 'assignment')} not started"
        yield from ["", style(f"{title:{width + INDENT}} {_score(left)}", bold=True)]
        yield style(prose("; ".join(one_line(name) for name, _ in untouched), "  "), dim=True)


def _by_assignment(
    result: Result, headings: Mapping[str, str]
) -> list[tuple[str, list[ExerciseResult]]]:
    return [(key, [*each]) for key, each in groupby(result.exercises, lambda e: headings[e.name])]


def _is_untouched(exercises: Sequence[ExerciseResult]) -> bool:
    return all(exercise.status == "not_started" for exercise in exercises)


def _short_table(
    result: Result,
    headings: Mapping[str, str],
    explained: Sequence[ExerciseResult],
    focus: Sequence[str] | None,
) -> Iterator[str]:
    """Yield a row for each assignment. Only those that are being worked on list their exercises."""
    width = _name_width(explained)
    touched = [e for e in result.exercises if focus and e.name in focus]
    current = [*explained, *touched] if len(touched) <= NAMES_SHOWN else explained
    current = current or [e for e in result.exercises if e.status != "passed"][:1]
    opened = {headings[exercise.name] for exercise in current}
    groups = _by_assignment(result, headings)
    untouched = 0
    for heading, members in groups:
        title = f"{one_line(heading):{width + INDENT}} {_score(Result(result.seed, members))}"
        if heading in opened or len(groups) == 1:
            yield style(title, bold=True)
            for exercise in members:
                yield from _rows(exercise, width, exercise in explained and focus is None)
        elif focus is not None and explained:
            continue
        elif _is_untouched(members):
            untouched += 1
        else:
            symbols = "".join(mark(exercise.status) for exercise in members)
            yield f"{title:{width + INDENT + SCORE_WIDTH}} {symbols}"
    if untouched:
        yield style(f"{plural(untouched, 'more assignment')}, not started", dim=True)


def _name_width(exercises: Sequence[ExerciseResult]) -> int:
    """Return the width of the column of names."""
    longest = max((len(c.name) + INDENT for e in exercises for c in e.checks), default=0)
    return min(max(longest, NAME_WIDTH), _width() - INDENT - SCORE_WIDTH - 1)


def _rows(exercise: ExerciseResult, width: int, with_checks: bool) -> Iterator[str]:
    word = WORDS.get(exercise.status, "")
    name = f"{exercise.name:{max(width - len(word), 0)}}{style(word, dim=True) if word else ''}"
    yield f"  {mark(exercise.status)} {name} {_score(exercise)}"
    # An exercise that never ran has nothing to say check by check.
    for check in exercise.checks if with_checks and not word else ():
        row = f"{one_line(check.name):{max(width - INDENT, 0)}} {_score(check)}"
        yield f"      {mark(check.status)} {style(row, dim=check.status == 'passed')}"


def _causes(exercise: ExerciseResult) -> list[CheckResult]:
    """Return the checks whose messages explain what is wrong."""
    causes = [c for c in exercise.checks if c.status != "passed" and not c.same_cause_as]
    if exercise.status == "not_started" and not exercise.misnamed_as:
        return []
    return causes


def _failures(exercise: ExerciseResult, told: dict[str, str], causes_only: bool) -> Iterator[str]:
    """Yield the lines that explain an exercise's failures.

    `told` holds the causes shown so far, each with the exercise where it was.
    """
    causes = _causes(exercise)
    for check in causes:
        title = f"{exercise.name}: {check.name}" if check.status == "failed" else exercise.name
        place = f"  ({one_line(exercise.file)}, line {exercise.line})" if exercise.file else ""
        yield ""
        yield f"{mark(check.status)} {style(title, bold=True)}{style(place, dim=True)}"
        first = told.setdefault(check.mistake or check.message, exercise.name)
        if first != exercise.name:
            kind = "mistake" if check.mistake else "cause"
            same = f"The same {kind} as in {first}. `grade check {exercise.name}` shows it here."
            yield prose(same, "  ")
            continue
        yield prose(check.message, "  ")
        if check is causes[0] and exercise.status == "failed":
            yield from _leads(exercise, context=0 if causes_only else CONTEXT)
        if check.reproduce and not causes_only:
            yield from ["", "  To see it yourself, paste into Python:"]
            # Not indented, since Python's prompt would refuse that.
            yield from (style(line, fg="cyan") for line in printable(check.reproduce).split("\n"))
    if exercise.why:
        yield from ["", prose(exercise.why, "  ")]
    for note in () if causes_only else exercise.notes:
        yield from ["", prose(note, "  ")]
    if exercise.output.strip():
        yield from ["", "  The last that it printed:"]
        for line in printable(exercise.output).strip().split("\n")[-SHOWN_OUTPUT_LINES:]:
            yield style(f"      {line}"[: _width()], dim=True)


def _leads(exercise: ExerciseResult, context: int) -> Iterator[str]:
    if exercise.look_at:
        yield from ["", f"  {HEADING}"]
    for place in exercise.look_at:
        if context or place.file != exercise.file:
            yield f"    {one_line(place.file)}, line {place.line}"
        for row in rows_at(exercise, place, context):
            text = f"    {printable(str(row))}"[: _width()]
            yield style(text, fg="yellow") if row.is_marked else style(text, dim=True)


def _summary(result: Result) -> Iterator[str]:
    statuses = [exercise.status for exercise in result.exercises]
    counts = [f"{statuses.count(s)} {WORDS.get(s, s)}" for s in MARKS if s in statuses]
    total = f"Score: {points(result.score)} / {points(result.max_score)}"
    if result.has_error:
        total = "No mark"
    colour = "green" if result.passed else None
    yield f"{style(total, bold=True, fg=colour)}   {', '.join(counts)}   (seed {result.seed})"
    if result.has_error:
        yield "The grader failed on some exercises, which is not a zero."


def _width() -> int:
    return max(min(shutil.get_terminal_size((MAX_WIDTH, 0)).columns, MAX_WIDTH), MIN_WIDTH)


def _score(scored: Result | ExerciseResult | CheckResult) -> str:
    is_error = scored.has_error if isinstance(scored, Result) else scored.status == "error"
    return f"{'-' if is_error else points(scored.score):>4} / {points(scored.max_score)}"


def mark(status: Status) -> str:
    """Return the coloured symbol of a status."""
    symbol, plain, colour = MARKS[status]
    return style(symbol if _has_unicode() else plain, fg=colour)


def _has_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")
