"""Notices a download of another assignment, before grading it replaces the marks.

It reads a sample of the submissions, runs none of them, and sees which exercises they answer.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from ...course import Course
from ...errors import InputError, UngradableError
from ...submission import Submission
from ..gradebook.book import Gradebook
from ..gradebook.selection import Selection
from ..lms.download import Download
from .class_run import digest_of

SAMPLE_SIZE = 12
FEWEST_SUBMISSIONS = 2  # one student's wrong file says nothing about the download
MOST = 0.75  # the share of the sample that speaks for the class
ADVICE = "If this is the right download, add --accept-download."


def check_download(
    book: Gradebook, selection: Selection, download: Download, accept: bool
) -> list[str]:
    """Return the exercises that the class has answered so far, or raise if they show a mix-up."""
    known: list[str] | None = book.get("answered")
    records = {record.entry.id: record for record in book.records()}
    sample = _sample(download, selection.reads_documents)
    unchanged = [
        id for id in sample if id in records and records[id].digest == digest_of(sample[id])
    ]
    is_new = len(unchanged) <= len(sample) * (1 - MOST)
    if known is not None and not is_new:
        return known
    read = {id: _answered(files, selection.course) for id, files in sample.items()}
    answers = {id: names for id, names in read.items() if names is not None}
    counts = Counter(name for names in answers.values() for name in names)
    common = {name for name, count in counts.items() if count >= MOST * len(answers)}
    if is_new and not accept and len(answers) >= FEWEST_SUBMISSIONS:
        has_marks = any(mark.score for each in records.values() for mark in each.marks.values())
        _refuse_unanswered(selection, answers.values(), common, has_marks)
        if selection.is_remembered and has_marks:
            _refuse_next_assignment(book, selection, common, set(known or ()))
    usual = (name for name, count in counts.items() if 2 * count >= len(answers))
    return sorted({*(known or ()), *usual})


def _sample(download: Download, documents: bool) -> dict[str, dict[str, bytes]]:
    """Return the files of some submissions, from all over the download."""
    step = max(len(download.entries) // SAMPLE_SIZE, 1)
    sample = {}
    for entry in download.entries[::step][:SAMPLE_SIZE]:
        with suppress(UngradableError):
            sample[entry.id] = download.read(entry, documents)
    return sample


def _answered(files: dict[str, bytes], course: Course) -> set[str] | None:
    """Return the course's exercises that are more than stubs, or None for unreadable work."""
    try:
        submission = Submission(files, course.modules)
        return {name for name in course.exercises if (a := submission.find(name)) and a.started}
    except Exception:  # grading meets the same fault, and reports it for this student
        return None


def _refuse_unanswered(
    selection: Selection, answers: Collection[set[str]], common: set[str], has_marks: bool
) -> None:
    ours = _own_exercises(selection)
    if sum(not names & ours for names in answers) < MOST * len(answers):
        return
    opening = f"Hardly anyone in this download answers an exercise of {selection.title}"
    if common - ours:
        found = _assignments(selection.course, common - ours)
        raise InputError(
            f"{opening}. It looks like {found}. Check --assignment and --out. {ADVICE}"
        )
    if has_marks:
        raise InputError(f"{opening}, so it would replace the marks with zeros. {ADVICE}")


def _refuse_next_assignment(
    book: Gradebook, selection: Selection, common: set[str], known: set[str]
) -> None:
    """Raise if the download newly answers another assignment than the gradebook's.

    Students who hand in a whole workspace answer last week's exercises again.
    """
    new = common - known
    if not known or common & known:
        new -= _own_exercises(selection)  # they may just have got further
    elif len(selection.assignments) == 1:
        return
    if new:
        raise InputError(
            f"{book.folder} holds the marks of {selection.title}, but this download newly answers "
            f"{_assignments(selection.course, new)}. For the next assignment, give "
            f"--assignment and another --out. {ADVICE}"
        )


def _own_exercises(selection: Selection) -> set[str]:
    """Return every exercise of the chosen assignments, even those that --only leaves out."""
    return {exercise.name for each in selection.assignments for exercise in each.exercises}


def _assignments(course: Course, exercises: Collection[str]) -> str:
    return " and ".join(sorted({course.exercises[name].assignment.name for name in exercises}))
