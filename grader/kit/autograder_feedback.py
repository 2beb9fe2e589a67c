"""Results in the form of Gradescope's tests, and which of them a student sees at once."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..course import Exercise
from ..reports.leads import leads_text
from ..reports.text import points, printable
from ..results import CheckResult, ExerciseResult

Test = dict[str, Any]

WORDS = {
    "not_started": " (not started)",
    "blocked": " (blocked)",
    "error": " (NOT GRADED)",
    "unmarked": " (TO MARK BY HAND)",
}
WITHHELD = "This check is withheld. You will see what went wrong when the marks are published."
ONCE_PUBLISHED = {"visibility": "after_published"}


def exercise_tests(exercise: Exercise, result: ExerciseResult | None) -> list[Test]:
    """Return the exercise's test, and a hidden one if its feedback shows a withheld case."""
    if result is None:
        return [{"name": exercise.name + WORDS["error"], "status": "failed"}]
    hidden = _withheld_failures(exercise, result)
    if not hidden:
        return [_test(result)]
    checks = [
        replace(check, message=WITHHELD, reproduce="") if check in hidden else check
        for check in result.checks
    ]
    in_full = {
        "name": f"{exercise.name} (feedback of the withheld checks)",
        "status": "failed",
        "output": printable(_feedback(result)),
    }
    return [_test(replace(result, checks=checks)), in_full | ONCE_PUBLISHED]


def number_test(result: ExerciseResult) -> Test:
    """Return a numeric question's test. Shown at once, resubmitting would find the answer."""
    return _test(result) | ONCE_PUBLISHED


def _withheld_failures(exercise: Exercise, result: ExerciseResult) -> list[CheckResult]:
    """Return the results of withheld checks whose messages show a case."""
    if not result.why:  # no check has marked it, as after a syntax error
        return []
    names = {check.name for check in exercise.checks if check.is_withheld}
    return [check for check in result.checks if check.name in names and _has_own_failure(check)]


def _has_own_failure(check: CheckResult) -> bool:
    return check.status != "passed" and not check.same_cause_as


def _test(result: ExerciseResult) -> Test:
    """Return a result as a test. One that was not graded has no score, and not a zero."""
    test: Test = {
        "name": result.name + WORDS.get(result.status, ""),
        "status": "passed" if result.status == "passed" else "failed",
        "output": printable(_feedback(result)),
    }
    if result.status not in ("error", "unmarked"):
        test |= {"score": result.score, "max_score": result.max_score}
    return test


def _feedback(result: ExerciseResult) -> str:
    rows = [
        f"{points(check.score)} / {points(check.max_score)}  {check.name}"
        for check in result.checks
        if result.status in ("passed", "failed")
    ]
    paragraphs = ["\n".join(rows), result.why]
    for check in filter(_has_own_failure, result.checks):
        heading = f"--- {check.name} ---\n" if rows else ""
        paragraphs.append(heading + check.message)
        if check.reproduce:
            paragraphs.append(f"To see it yourself, paste into Python:\n{check.reproduce}")
    return "\n\n".join(filter(None, [*paragraphs, leads_text(result), *result.notes]))
