"""What the instructor's commands say when they end."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import style

from ..reports.text import one_line, plural, points
from ..results import FORMAT
from .rubrics import describe
from .students import Student

if TYPE_CHECKING:
    from .export import Filled
    from .finals import Final
    from .moves import Move

LISTED = 30
WIDEST_LABEL = 36
LONGEST_REASON = 400


def class_lines(
    students: Sequence[Student],
    graded: int,
    moves: Sequence[Move],
    unmatched: Sequence[str],
    out: Path,
    layout: str,
) -> Iterator[str]:
    counts = Counter(student.status for student in students).most_common()
    statuses = ", ".join(f"{count} {status}" for status, count in counts)
    yield f"{style(plural(len(students), 'student'), bold=True)}: {statuses}."
    yield f"Graded in this run: {graded:,}, from a download in the {layout} layout."
    if scores := [score for student in students if (score := student.score) is not None]:
        yield f"Median score: {points(statistics.median(scores))} / {points(students[0].max_score)}"
    yield ""
    yield from _listing([(str(out / name), what) for name, what in _OUTPUTS.items()])
    moved = [
        (m.label, f"{m.exercise}: {points(m.before)} to {_shown(m.after)} ({m.cause})")
        for m in moves
    ]
    yield from _section("Scores that moved", moved)
    # Errors come first, so that a long list of missing students cannot hide them.
    by_urgency = sorted(students, key=lambda student: student.status != "error")
    needy = [(each.label, " ".join(reasons)) for each in by_urgency if (reasons := each.attention)]
    needy += [(name, "This file's name does not say whose it is.") for name in unmatched]
    yield from _section("Need attention", needy[:LISTED], len(needy))
    if needy[LISTED:]:
        yield f"  and {len(needy) - LISTED} more, in {out / 'class.html'}"


_OUTPUTS = {
    "gradebook.csv": "the marks",
    "class.html": "how the class did",
    "reports": "a page for each student",
}


def class_json(
    students: Sequence[Student], graded: int, moves: Sequence[Move], unmatched: Sequence[str]
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "graded_now": graded,
        "students": [
            {
                "student_id": student.id,
                "name": student.name,
                "status": student.status,
                "score": student.score,
                "max_score": student.max_score,
                "exercises": {name: student.score_of(name) for name in student.exercises},
                "attention": student.attention,
            }
            for student in students
        ],
        "moved": [vars(move) for move in moves],
        "unmatched": unmatched,
    }


def history_lines(student: Student) -> Iterator[str]:
    score = f"{_shown(student.score)} / {points(student.max_score)}"
    yield f"{style(student.label, bold=True)}: {student.status}, {score}"
    for change in student.history:
        what = f"{change.exercise} {change.field}: {describe(change, student.rubrics)}"
        yield "  " + "  ".join(map(one_line, (change.time, change.author, what)))


def export_lines(finals: Sequence[Final], filled: Filled | None, out: Path) -> Iterator[str]:
    marks = sum(final.score is not None for final in finals)
    penalised = sum(bool(final.penalty) for final in finals)
    yield f"{out / 'final.csv'} has {plural(marks, 'mark')}, {penalised} with a late penalty."
    if untimed := sum(final.untimed for final in finals):
        yield f"Nothing gives the time of {plural(untimed, 'submission')}: counted as on time."
    left_out = [(final.student.label, final.reason) for final in finals if final.score is None]
    if filled:
        upload = style(str(out / "upload.csv"), bold=True)
        yield f"Upload {upload}: {plural(filled.count, 'mark')} in “{one_line(filled.column)}”."
        if filled.replaced:
            yield f"It replaces {plural(filled.replaced, 'different mark')} that the sheet had."
        left_out = filled.left_out
    yield from _section("Left out", left_out)


def _section(title: str, rows: list[tuple[str, str]], total: int = 0) -> Iterator[str]:
    if rows:
        yield from ["", style(f"{title} ({total or len(rows)})", bold=True)]
        yield from _listing(rows)


def _listing(rows: list[tuple[str, str]]) -> Iterator[str]:
    width = min(max(len(label) for label, _ in rows), WIDEST_LABEL)
    for label, text in rows:
        text = one_line(text)
        cut = "..." if text[LONGEST_REASON:] else ""
        yield f"  {one_line(label):{width}}  {text[:LONGEST_REASON]}{cut}"


def _shown(score: float | None) -> str:
    return "no mark" if score is None else points(score)
