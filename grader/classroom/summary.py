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
from .gradebook.attention import reasons_to_look
from .gradebook.rubrics import describe
from .gradebook.stale import FEEDBACK, FINAL, UPLOAD
from .gradebook.students import Student
from .lms.roster import name_words

if TYPE_CHECKING:
    from .grading.moves import Move
    from .output.export import Export

LISTED = 30
WIDEST_LABEL = 36
LONGEST_REASON = 400


def class_lines(
    title: str,
    students: Sequence[Student],
    graded: int,
    moves: Sequence[Move],
    unmatched: Sequence[str],
    out: Path,
    layout: str,
) -> Iterator[str]:
    """Yield the summary of `grade class`."""
    counts = Counter(student.status for student in students).most_common()
    statuses = ", ".join(f"{count} {status}" for status, count in counts)
    yield style(one_line(title), bold=True)
    yield f"{plural(len(students), 'student')}: {statuses}."
    yield f"Graded in this run: {graded:,}, from a download in the {layout} layout."
    if scores := [score for student in students if (score := student.score) is not None]:
        yield f"Median score: {points(statistics.median(scores))} / {points(students[0].max_score)}"
    yield from _group_advice(students)
    yield ""
    yield from _listing([(str(out / name), what) for name, what in _OUTPUTS.items()])
    moved = [
        (m.label, f"{m.exercise}: {points(m.before)} to {_shown(m.after)} ({m.cause})")
        for m in moves
    ]
    yield from _section("Scores that moved", moved)
    # Errors come first, so that a long list of missing students cannot hide them.
    by_urgency = sorted(students, key=lambda student: student.status != "error")
    needy = [
        (each.label, " ".join(reasons)) for each in by_urgency if (reasons := reasons_to_look(each))
    ]
    needy += [(name, "This file's name does not say whose it is.") for name in unmatched]
    yield from _section("Need attention", needy[:LISTED], len(needy))
    if needy[LISTED:]:
        yield f"  and {len(needy) - LISTED} more, in {out / 'class.html'}"


def _group_advice(students: Sequence[Student]) -> Iterator[str]:
    """Yield advice if some work seems to be a group's whose members are not known.

    Canvas files a group's work under one member, and its gradebook does not list the others.
    """
    if any(each.person and each.person.group for each in students):
        return
    names = [
        each.record.name
        for each in students
        if each.record and each.record.layout == "canvas" and each.record.name and each.name
        if not any(word in each.record.name.casefold() for word in name_words(each.name))
    ]
    if names and any(each.status == "missing" for each in students):
        yield (
            f"Some work seems to be a group's, such as {names[0]}. To mark every member, give the "
            "CSV of Canvas's group set as --roster."
        )


_OUTPUTS = {
    "gradebook.csv": "the marks",
    "class.html": "how the class did",
    "similar.csv": "work that is alike, if any",
    "reports": "a page for each student",
}


def class_json(
    title: str,
    students: Sequence[Student],
    graded: int,
    moves: Sequence[Move],
    unmatched: Sequence[str],
) -> dict[str, Any]:
    """Return the summary of `grade class --json`."""
    return {
        "format": FORMAT,
        "assignment": title,
        "graded_now": graded,
        "students": [
            {
                "student_id": student.id,
                "name": student.name,
                "status": student.status,
                "score": student.score,
                "max_score": student.max_score,
                "exercises": {name: student.score_of(name) for name in student.exercises},
                "attention": reasons_to_look(student),
            }
            for student in students
        ],
        "moved": [vars(move) for move in moves],
        "unmatched": unmatched,
    }


def history_lines(title: str, student: Student) -> Iterator[str]:
    """Yield a student's standing and manual changes, for `grade override`."""
    score = f"{_shown(student.score)} / {points(student.max_score)}"
    yield style(one_line(title), bold=True)
    yield f"{student.label}: {student.status}, {score}"
    for change in student.history:
        what = f"{change.exercise} {change.field}: {describe(change, student.rubrics)}"
        yield "  " + "  ".join(map(one_line, (change.time, change.author, what)))


def export_lines(title: str, export: Export, out: Path) -> Iterator[str]:
    """Yield the summary of `grade export`."""
    finals, filled, feedback = export.finals, export.filled, export.feedback
    marks = sum(final.score is not None for final in finals)
    penalised = sum(bool(final.penalty) for final in finals)
    yield style(one_line(title), bold=True)
    yield from export.notes
    yield f"{out / FINAL} has {plural(marks, 'mark')}, {penalised} with a late penalty."
    if untimed := sum(final.untimed for final in finals):
        yield f"Nothing gives the time of {plural(untimed, 'submission')}: counted as on time."
    left_out = [(final.student.label, final.reason) for final in finals if final.score is None]
    if filled:
        upload = style(str(out / UPLOAD), bold=True)
        column = f"“{one_line(filled.column)}”, out of {points(filled.maximum)}"
        yield f"Upload {upload}: {plural(filled.count, 'mark')} in {column}."
        if filled.replaced:
            yield f"It replaces {plural(filled.replaced, 'different mark')} that the sheet had."
        left_out = filled.left_out
    reports = plural(feedback.count, "report")
    yield f"{out / FEEDBACK} has {reports}, {_FEEDBACK_USES[feedback.lms]}."
    yield from _section("Left out", left_out)
    yield from _section("Exported, but check", export.doubts)
    yield from _section("Reports to send yourself", feedback.left_out)


_FEEDBACK_USES = {
    "canvas": "for Canvas's Re-Upload Submissions",
    "moodle": "for Moodle's Upload multiple feedback files in a zip",
    "": "named by student_id",
}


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
