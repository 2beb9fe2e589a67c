"""One student's report: a single page that needs no network and runs no script."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ..results import ExerciseResult, Result
from .templating import template

URGENCY = ("error", "failed", "manual", "blocked", "unmarked", "passed", "not_started")


@dataclass
class Part:
    """One exercise or question, with the mark that counts."""

    name: str
    status: str  # a key of STATUS_WORDS
    score: float | None
    max_score: float
    result: ExerciseResult | None = None  # a written question has none
    prompt: str = ""
    items: Sequence[tuple[str, float]] = ()  # of its rubric, with their points
    comment: str = ""

    @classmethod
    def of(cls, result: ExerciseResult) -> Part:
        """Return the part for a result that no person has changed."""
        score = None if result.status == "error" else result.score
        return cls(result.name, result.status, score, result.max_score, result)


@dataclass
class Review:
    """The mark that is uploaded for a student, and how staff and the deadline arrived at it."""

    score: float | None
    max_score: float
    parts: list[Part] = field(default_factory=list)
    status: str = "graded"
    total_by_hand: bool = False
    comment: str = ""
    earned: float | None = None  # before the penalty
    penalty: float = 0
    lateness: str = ""  # in a few words, such as "2 days late"
    submitted: str = ""
    extension: str = ""
    scaled: tuple[float | None, float] | None = None  # the mark and its maximum in the LMS


def render_report(
    result: Result, title: str, student: str | None = None, review: Review | None = None
) -> str:
    """Return the page. A result with no exercises is of ungraded work, and its notes say why."""
    if review is None:
        score = None if result.has_error or not result.exercises else result.score
        review = Review(score, result.max_score, [*map(Part.of, result.exercises)])
    return template("report.html").render(
        notes=result.notes,
        by_urgency=sorted(review.parts, key=lambda part: URGENCY.index(part.status)),
        title=title,
        student=student,
        review=review,
        now=datetime.now().astimezone().isoformat(" ", "seconds"),
    )
