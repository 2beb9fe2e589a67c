"""Finds the scores that differ from the last finished run's, and what changed in between."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...course.fingerprint import Fingerprint
from ...course.packages import ALWAYS_ALLOWED
from ..gradebook.students import Student
from .installation import describe_changes

SUBMISSION_DIGEST_LENGTH = 16
Versions = Mapping[str, Mapping[str, str]]  # of each installation that has graded, by its digest


class Announced(NamedTuple):
    """A score as the last finished run gave it."""

    score: float | None
    submission: str
    fingerprint: str = ""  # the first release kept none


@dataclass
class Move:
    """A score from the checks that differs from the one that the last finished run gave."""

    id: str
    label: str
    exercise: str
    before: float
    after: float | None
    cause: str


def find_moves(
    announced: Mapping[str, Sequence],
    students: Sequence[Student],
    versions: Versions,
    reads_other_files: bool = False,
) -> tuple[list[Move], dict[str, Sequence]]:
    """Return the moves, and the scores to compare with next time, by exercise and student.

    The comparison is with the last run that finished, so that no kill can hide a move.
    `reads_other_files` says that it took other kinds of file from each submission.
    """
    latest = dict(announced)
    moves = []
    for student in students:
        if not (record := student.record):
            continue
        submission = record.digest[:SUBMISSION_DIGEST_LENGTH]
        for name in student.exercises:
            mark, key = record.marks.get(name), f"{name} {student.id}"
            if mark and mark.status in ("error", "unmarked"):
                continue
            new = Announced(None, submission)
            if mark:
                new = Announced(mark.score, submission, mark.fingerprint)
            old = Announced(*announced.get(key, new))
            if old.score is not None and old.score != new.score:
                cause = _cause(old, new, versions, reads_other_files)
                moves.append(Move(student.id, student.label, name, old.score, new.score, cause))
            latest[key] = new
    return moves, latest


def _cause(old: Announced, new: Announced, versions: Versions, reads_other_files: bool) -> str:
    """Return all that changed, since nothing tells which of several changes moved the score."""
    if old.submission != new.submission:
        if reads_other_files:
            return "new submission, or the assignment gained or lost its questions"
        return "new submission"
    if new.score is None:
        return "the same files could not be read this time"
    before, after = Fingerprint.parse(old.fingerprint), Fingerprint.parse(new.fingerprint)
    if not before.checks:
        return "last graded by an earlier version of grade"
    causes = []
    if before.checks != after.checks:
        causes.append("checks changed")
    if before.packages != after.packages:
        causes.append("the course's packages changed")
    if before.grader != after.grader:
        causes.append("grade changed")
    if before.installation != after.installation:
        causes.append(_installed_changes(before.installation, after.installation, versions))
    return "; ".join(causes) or "graded again, with no known change"


def _installed_changes(before: str, after: str, versions: Versions) -> str:
    changes = ""
    if before in versions and after in versions:  # a worker that joins late is not on record
        changes = describe_changes(versions[before], versions[after], ALWAYS_ALLOWED)
    return changes or "installed packages changed"
