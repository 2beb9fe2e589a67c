"""One student's report: a single page that needs no network and runs no script."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..results import Result
from .templating import template

STATUS_WORDS = {
    "passed": "Passed",
    "failed": "Failed",
    "not_started": "Not started",
    "blocked": "Blocked",
    "error": "Grader error",
}
URGENCY = ("error", "failed", "blocked", "passed", "not_started")


@dataclass(frozen=True)
class Review:
    """What an instructor added to the automatic result."""

    remarks: Sequence[str] = ()
    score: float | None = None  # the total, where a manual mark changed it


def render_report(
    result: Result, title: str, student: str | None = None, review: Review | None = None
) -> str:
    """A result with no exercises is that of work that was not graded, and its notes say why."""
    return template("report.html").render(
        result=result,
        by_urgency=sorted(result.exercises, key=lambda each: URGENCY.index(each.status)),
        title=title,
        student=student,
        review=review or Review(),
        words=STATUS_WORDS,
    )
